// SPDX-License-Identifier: GPL-2.0-only
/* Reads and verifies single events of a binary log, at any offset. This folder includes
no server header, because the offline tool and mariadb-binlog use it too. */
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace outrider {
namespace binlog {

constexpr size_t kHeaderBytes = 19;
constexpr size_t kChecksumBytes = 4;

enum EventType : uint8_t {
  kQuery = 2,
  kStop = 3,
  kRotate = 4,
  kIntVar = 5,
  kRand = 13,
  kUserVar = 14,
  kFormat = 15,
  kXid = 16,
  kExecuteLoad = 18,
  kTableMap = 19,
  kIncident = 26,
  kHeartbeat = 27,
  kIgnorable = 28,
  kMysqlGtid = 33,
  kAnonymousGtid = 34,
  kMysqlHead = 35,
  kXaPrepare = 38,
  kAnnotateRows = 160,
  kCheckpoint = 161,
  kGtid = 162,
  kGtidList = 163,
  kStartEncryption = 164,
};

uint64_t little_endian(const uint8_t *bytes, size_t count);

class Cipher {
 public:
  static constexpr size_t kIvBytes = 16;

  virtual ~Cipher() = default;
  /** @return whether the key is available */
  virtual bool select_key(uint32_t version) = 0;
  virtual bool decrypt(const uint8_t *iv, const uint8_t *from, size_t length,
                       uint8_t *to) = 0;
};

/** Valid until the next call of the EventReader that gave it. */
struct Event {
  const uint8_t *bytes;
  /** Without the checksum. */
  size_t length;

  explicit operator bool() const { return bytes != nullptr; }
  uint8_t type() const { return bytes[4]; }
  uint32_t server_id() const { return uint32_t(little_endian(bytes + 5, 4)); }
  uint32_t end_position() const { return uint32_t(little_endian(bytes + 13, 4)); }
  const uint8_t *body() const { return bytes + kHeaderBytes; }
  size_t body_length() const { return length - kHeaderBytes; }
  /** @return the first bytes of a query event's text, or nothing for other events */
  std::string query_start(size_t most = 15) const;
};

/** Whether a format event says that its file's events have checksums.
@param format  with its own last four bytes, which it has in any case */
bool announces_checksums(const Event &format);

/** Holds 1 MiB, or the largest event. Failed reads throw std::system_error. */
class EventReader {
 public:
  explicit EventReader(int file);

  uint64_t size() const { return m_size; }
  /** Bytes past the end of the file read as zeros. */
  const uint8_t *bytes(uint64_t offset, size_t length);
  bool is_zero(uint64_t from, uint64_t to);
  /** @return the offset after the last byte that is not zero */
  uint64_t data_end();

  /** @return the length in the header at offset, or 0 if no such event fits there */
  size_t length_at(uint64_t offset);
  /** @return the decrypted event, or none if it is not intact */
  Event event_at(uint64_t offset);

  void expect_checksums() { m_checksum_bytes = kChecksumBytes; }
  /** @return whether the cipher has the key that the event names */
  bool start_decrypting(const Event &start_encryption, Cipher &cipher);

 private:
  const uint8_t *decrypt(uint64_t offset, size_t length);

  const int m_file;
  uint64_t m_size;
  std::vector<uint8_t> m_window;
  uint64_t m_window_offset = 0;
  size_t m_checksum_bytes = 0;
  Cipher *m_cipher = nullptr;
  uint8_t m_iv[Cipher::kIvBytes] = {};
  std::vector<uint8_t> m_scrambled, m_plain;
};

}  // namespace binlog
}  // namespace outrider
