// SPDX-License-Identifier: GPL-2.0-only
#include "events.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace outrider {
namespace binlog {

namespace {
constexpr size_t kWindowBytes = size_t{1} << 20;
constexpr size_t kLengthOffset = 9;
constexpr size_t kNonceBytes = 12;

bool is_nonzero(uint8_t byte) { return byte != 0; }
}  // namespace

uint64_t little_endian(const uint8_t *bytes, size_t count) {
  uint64_t value = 0;
  while (count--) value = value << 8 | bytes[count];
  return value;
}

std::string Event::query_start(size_t most) const {
  constexpr size_t kFixedBytes = 13;
  if (type() != kQuery || body_length() < kFixedBytes) return "";
  const size_t database_bytes = body()[8] + 1;
  const size_t start = kFixedBytes + little_endian(body() + 11, 2) + database_bytes;
  if (start > body_length()) return "";
  return {body() + start, body() + std::min(body_length(), start + most)};
}

bool announces_checksums(const Event &format) {
  return format.body_length() > kChecksumBytes &&
         format.bytes[format.length - kChecksumBytes - 1] == 1;
}

EventReader::EventReader(int file) : m_file(file) {
  struct stat status;
  if (fstat(file, &status)) throw std::system_error(errno, std::generic_category());
  m_size = uint64_t(status.st_size);
}

const uint8_t *EventReader::bytes(uint64_t offset, size_t length) {
  if (offset >= m_window_offset && offset + length <= m_window_offset + m_window.size())
    return m_window.data() + (offset - m_window_offset);

  m_window_offset = offset;
  const uint64_t left = offset < m_size ? m_size - offset : 0;
  m_window.assign(std::max<uint64_t>(length, std::min<uint64_t>(kWindowBytes, left)), 0);
  for (size_t done = 0; done < m_window.size();) {
    const ssize_t got =
        pread(m_file, &m_window[done], m_window.size() - done, off_t(offset + done));
    if (got == 0) break;
    if (got > 0)
      done += size_t(got);
    else if (errno != EINTR)
      throw std::system_error(errno, std::generic_category());
  }
  return m_window.data();
}

bool EventReader::is_zero(uint64_t from, uint64_t to) {
  const uint8_t *begin = bytes(from, to - from);
  return std::none_of(begin, begin + (to - from), is_nonzero);
}

uint64_t EventReader::data_end() {
  for (uint64_t end = m_size; end;) {
    size_t length = std::min<uint64_t>(kWindowBytes, end);
    end -= length;
    for (const uint8_t *piece = bytes(end, length); length; length--)
      if (piece[length - 1]) return end + length;
  }
  return 0;
}

size_t EventReader::length_at(uint64_t offset) {
  if (offset + kHeaderBytes > m_size) return 0;
  const size_t length = little_endian(bytes(offset, kHeaderBytes) + kLengthOffset, 4);
  const bool fits =
      length >= kHeaderBytes + m_checksum_bytes && length <= m_size - offset;
  return fits ? length : 0;
}

Event EventReader::event_at(uint64_t offset) {
  const size_t length = length_at(offset);
  if (!length) return {};
  const Event event{m_cipher ? decrypt(offset, length) : bytes(offset, length),
                    length - m_checksum_bytes};
  if (!event) return {};
  const bool intact =
      m_checksum_bytes
          ? crc32(0, event.bytes, uInt(event.length)) ==
                little_endian(event.bytes + event.length, kChecksumBytes)
          : !event.end_position() || event.end_position() == uint32_t(offset + length);
  return intact ? event : Event{};
}

bool EventReader::start_decrypting(const Event &start_encryption, Cipher &cipher) {
  // The scheme, the key's version, and the nonce.
  const uint8_t *body = start_encryption.body();
  if (start_encryption.body_length() < 5 + kNonceBytes || body[0] != 1 ||
      !cipher.select_key(uint32_t(little_endian(body + 1, 4))))
    return false;
  memcpy(m_iv, body + 5, kNonceBytes);
  m_cipher = &cipher;
  return true;
}

/* The length stays readable in its usual place. The four encrypted bytes that it
displaces are stored first, and they decrypt to the timestamp. */
const uint8_t *EventReader::decrypt(uint64_t offset, size_t length) {
  const uint8_t *stored = bytes(offset, length);
  m_scrambled.assign(stored, stored + length);
  memcpy(&m_scrambled[kLengthOffset], stored, 4);
  for (size_t i = 0; i < 4; i++) m_iv[kNonceBytes + i] = uint8_t(offset >> 8 * i);

  m_plain.resize(length);
  if (!m_cipher->decrypt(m_iv, &m_scrambled[4], length - 4, &m_plain[4])) return nullptr;
  memcpy(m_plain.data(), &m_plain[kLengthOffset], 4);
  memcpy(&m_plain[kLengthOffset], stored + kLengthOffset, 4);
  return m_plain.data();
}

}  // namespace binlog
}  // namespace outrider
