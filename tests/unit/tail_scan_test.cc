// SPDX-License-Identifier: GPL-2.0-only
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include <random>
#include <string>

#include "binlog/reader/tail_scan.h"

namespace {

using namespace outrider::binlog;
using Random = std::mt19937;
constexpr size_t kSector = 512;

std::string number(uint64_t value, size_t bytes) {
  std::string text;
  for (; bytes--; value >>= 8) text += char(value);
  return text;
}

struct Log {
  std::string bytes = "\xfe\x62in";
  bool checksums, has_mysql_gtids = false;
  /** Where each transaction ends, and the header. */
  std::vector<size_t> group_ends;

  explicit Log(bool checksums = true, bool in_use = true) : checksums(checksums) {
    event(kFormat, std::string(100, 'f') + char(checksums) + (checksums ? "" : "...."),
          in_use);
    event(kGtidList, number(0, 6));
    group_ends.push_back(bytes.size());
  }

  void event(uint8_t type, const std::string &body, uint16_t flags = 0) {
    const size_t length = kHeaderBytes + body.size() + (checksums ? kChecksumBytes : 0);
    std::string text = number(0x6b2e1234, 4) + char(type) + number(1, 4) +
                       number(length, 4) + number(bytes.size() + length, 4) +
                       number(flags, 2) + body;
    if (checksums)
      text += number(crc32(0, reinterpret_cast<Bytef *>(text.data()), text.size()), 4);
    bytes += text;
  }

  void turn_mysql_gtids_on() {
    has_mysql_gtids = true;
    event(kMysqlHead, number(0, 8));
    group_ends.push_back(bytes.size());
  }

  void gtid(uint64_t commit_id, bool standalone = false) {
    if (has_mysql_gtids) event(kMysqlGtid, std::string(42, 'g'));
    event(kGtid, number(group_ends.size(), 12) + char((commit_id ? 2 : 0) | standalone) +
                     number(commit_id, 8));
  }

  void query(const std::string &text) {
    event(kQuery,
          number(0, 8) + '\2' + number(0, 2) + number(3, 2) + "varDB" + '\0' + text);
  }

  void transaction(uint64_t commit_id, size_t row_bytes, unsigned kind = 0) {
    gtid(commit_id, kind == 3);
    event(kAnnotateRows, std::string(row_bytes, 'r'));
    if (kind == 0) event(kXid, number(7, 8));
    if (kind == 1) event(kXaPrepare, number(7, 20));
    if (kind == 2) query("COMMIT");
    if (kind == 3) query("DROP TABLE t");
    group_ends.push_back(bytes.size());
  }

  void write_commit_group(Random &random) {
    const unsigned count = 1 + random() % 4;
    const uint64_t commit_id = count > 1 ? bytes.size() : 0;
    for (unsigned i = 0; i < count; i++)
      transaction(commit_id, random() % 1500, random() % 4);
  }
};

template <class Result>
Result on_file(const std::string &bytes, Result (*read)(int)) {
  const int file = memfd_create("log", 0);
  EXPECT_EQ(write(file, bytes.data(), bytes.size()), ssize_t(bytes.size()));
  Result result = read(file);
  close(file);
  return result;
}

TailScan scan_of(const std::string &bytes) {
  return on_file<TailScan>(bytes, [](int file) { return scan_tail(file, nullptr); });
}

size_t last_end_within(const Log &log, size_t limit) {
  return *--std::upper_bound(log.group_ends.begin(), log.group_ends.end(), limit);
}

TEST(BinlogTail, ClosedAndForeignFilesAreLeftAlone) {
  EXPECT_EQ(scan_of(Log(true, false).bytes + "junk").verdict, TailScan::kClosed);
  EXPECT_EQ(scan_of("").verdict, TailScan::kForeign);
  EXPECT_EQ(scan_of("./log.000001\n").verdict, TailScan::kForeign);
  Log mysql;
  mysql.bytes.resize(mysql.bytes.size() - 29);
  mysql.query("BEGIN");
  EXPECT_EQ(scan_of(mysql.bytes).verdict, TailScan::kForeign);
}

TEST(BinlogTail, AnAppendCutAnywhereEndsAtTheLastWholeTransaction) {
  for (const bool checksums : {true, false}) {
    Log log(checksums);
    for (unsigned kind = 0; kind < 8; kind++) {
      if (kind == 4) log.turn_mysql_gtids_on();
      log.transaction(0, 30, kind % 4);
    }
    for (size_t size = log.group_ends[0]; size <= log.bytes.size(); size++) {
      const TailScan found = scan_of(log.bytes.substr(0, size));
      ASSERT_EQ(found.verdict, TailScan::kSound) << size;
      ASSERT_EQ(found.groups_end, last_end_within(log, size)) << size;
    }
  }
}

TEST(BinlogTail, AnySubsetOfTheLastWritesSectorsIsATail) {
  for (unsigned seed = 0; seed < 3000; seed++) {
    Random random(seed);
    Log log;
    if (seed % 2) log.turn_mysql_gtids_on();
    for (unsigned writes = random() % 3; writes--;) log.write_commit_group(random);
    const size_t synced = log.bytes.size();
    log.write_commit_group(random);
    const std::string whole = log.bytes + std::string(2 * kSector, '\0');
    std::string torn = whole;
    for (size_t at = synced; at < log.bytes.size(); at = (at / kSector + 1) * kSector)
      if (random() % 3 == 0) std::fill_n(&torn[at], kSector - at % kSector, '\0');

    const size_t intact =
        std::mismatch(torn.begin(), torn.end(), whole.begin()).first - torn.begin();
    const TailScan found = scan_of(torn);
    ASSERT_EQ(found.verdict, TailScan::kSound) << seed;
    ASSERT_EQ(found.groups_end, last_end_within(log, intact)) << seed;
    ASSERT_EQ(on_file(torn, end_before_zeros), found.events_end) << seed;
  }
}

TEST(BinlogTail, ALostSectorBeforeLaterWritesIsDamage) {
  for (unsigned seed = 0; seed < 1000; seed++) {
    Random random(seed);
    Log log;
    if (seed % 2) log.turn_mysql_gtids_on();
    while (log.bytes.size() < 4 * kSector) log.write_commit_group(random);
    const size_t sector = 1 + random() % (log.bytes.size() / kSector - 1);
    for (unsigned writes = 2; writes--;) log.write_commit_group(random);
    std::fill_n(&log.bytes[sector * kSector], kSector, '\0');
    log.bytes.append(kSector, '\0');
    ASSERT_EQ(scan_of(log.bytes).verdict, TailScan::kDamaged) << seed;
    ASSERT_EQ(on_file(log.bytes, end_before_zeros), UINT64_MAX) << seed;
  }
}

TEST(BinlogTail, ACheckpointProvesThatTheWriteBeforeItWasSynced) {
  Log log;
  log.transaction(0, 2000);
  std::fill_n(&log.bytes[kSector], kSector, '\0');
  EXPECT_EQ(scan_of(log.bytes).verdict, TailScan::kSound);
  log.event(kCheckpoint, "log.000001");
  EXPECT_EQ(scan_of(log.bytes).verdict, TailScan::kDamaged);
}

TEST(BinlogTail, AFlippedBitIsDamageEvenInTheLastWrite) {
  Log log;
  log.transaction(0, 2000);
  log.bytes[1000] ^= 4;
  EXPECT_EQ(scan_of(log.bytes).verdict, TailScan::kDamaged);
}

TEST(BinlogTail, ALargeWriteMayStopWithinASector) {
  Log log;
  log.transaction(0, 200000);
  std::fill_n(&log.bytes[200 * kSector - 3], 3, '\0');
  EXPECT_EQ(scan_of(log.bytes).verdict, TailScan::kSound);
}

TEST(BinlogTail, WithoutTheKeyLengthsStillShowTheEnd) {
  Log log;
  log.bytes.resize(log.bytes.size() - 29);
  log.event(kStartEncryption, std::string(17, '\1'));
  log.event(77, "scrambled");
  const TailScan found = scan_of(log.bytes + std::string(100, '\0'));
  EXPECT_EQ(found.verdict, TailScan::kUnreadable);
  EXPECT_EQ(found.events_end, log.bytes.size());
}

// Under the address and undefined-behaviour sanitizers.
TEST(BinlogTail, RandomDamageStaysWithinTheFile) {
  for (unsigned seed = 0; seed < 10000; seed++) {
    Random random(seed);
    Log log(seed % 2);
    for (unsigned count = 4; count--;)
      log.transaction(random() % 2, random() % 20, count);
    for (unsigned count = 1 + random() % 6; count--;)
      log.bytes[random() % log.bytes.size()] =
          char(random() % 2 ? random() : random() % 40);
    log.bytes.resize(log.bytes.size() - random() % 50);
    const TailScan found = scan_of(log.bytes);
    ASSERT_NE(found.verdict, TailScan::kFailed) << seed;
    ASSERT_LE(found.groups_end, found.events_end) << seed;
    ASSERT_LE(found.events_end, log.bytes.size()) << seed;
  }
}

}  // namespace
