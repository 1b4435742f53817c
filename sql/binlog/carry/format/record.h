// SPDX-License-Identifier: GPL-2.0-only
/* A piece of the binary log as it is stored in redo. docs/internals/commit.md has the
format. This folder includes no server header. */
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "binlog/reader/events.h"

namespace outrider {
namespace carry {

/** Version 1 has the same fields, with bytes that are not encrypted and never absent. */
constexpr uint8_t kFormatVersion = 2;

/** Names one binary log for good, where file names repeat after RESET MASTER. */
struct Identity {
  /** Drawn when the marker file is created. */
  uint64_t lineage;
  /** Counts that marker's logs. */
  uint64_t sequence;
  uint32_t header_checksum;

  bool operator==(const Identity &other) const {
    return lineage == other.lineage && sequence == other.sequence &&
           header_checksum == other.header_checksum;
  }
};

struct Record {
  /** With InnoDB's own header, a record must fit in the smallest page. */
  static constexpr size_t kMostBytes = 4000;
  static constexpr size_t kHeaderBytes = 37;
  enum Parsed { kValid, kNewer, kMalformed };

  Identity log;
  /** The log was durable up to here without any record. */
  uint64_t synced_end;
  uint64_t offset;
  const uint8_t *bytes;
  /** 0 in a record that only reports synced_end. */
  size_t length;

  void append_to(std::string &to) const {
    const auto number = [&to](uint64_t value, size_t count) {
      for (; count--; value >>= 8) to += char(value);
    };
    number(kFormatVersion, 1);
    number(log.lineage, 8);
    number(log.sequence, 8);
    number(log.header_checksum, 4);
    number(synced_end, 8);
    number(offset, 8);
    to.append(reinterpret_cast<const char *>(bytes), length);
  }

  static bool is_encrypted(const uint8_t *stored) { return stored[0] > 1; }

  /** Afterwards `bytes` points into `from`. */
  Parsed parse(const uint8_t *from, size_t size) {
    using binlog::little_endian;
    if (size && from[0] > kFormatVersion) return kNewer;
    if (size < kHeaderBytes || size > kHeaderBytes + kMostBytes || !from[0])
      return kMalformed;
    log = {little_endian(from + 1, 8), little_endian(from + 9, 8),
           uint32_t(little_endian(from + 17, 4))};
    synced_end = little_endian(from + 21, 8);
    offset = little_endian(from + 29, 8);
    bytes = from + kHeaderBytes;
    length = size - kHeaderBytes;
    return synced_end <= offset && offset < uint64_t{1} << 62 ? kValid : kMalformed;
  }
};

}  // namespace carry
}  // namespace outrider
