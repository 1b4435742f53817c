// SPDX-License-Identifier: GPL-2.0-only
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "binlog/reader/event_groups.h"
#include "mysql5/gtid/format/inbound.h"
#include "mysql5/gtid/format/outbound.h"
#include "mysql5/gtid/format/saved.h"
#include "mysql5/gtid/format/xid.h"

namespace {

using namespace outrider;
using namespace outrider::gtid;
using namespace std::string_literals;
using Stream = std::vector<std::string>;

constexpr const char *kUuid = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

Event view(const std::string &event) {
  return {reinterpret_cast<const uint8_t *>(event.data()), event.size() - 4};
}

std::string event(uint8_t type, const std::string &body) {
  return make_event({1, type, 7, 1000, 0}, body, true);
}

std::string query(const std::string &text) {
  return event(binlog::kQuery, std::string(14, '\0') + text);
}

std::string announcement(int64_t number, int64_t last_committed = 0) {
  return event(binlog::kMysqlGtid,
               gtid_event_body({parse_uuid(kUuid), number}, {last_committed, number}));
}

Stream transaction(int64_t number, int64_t last_committed = 0) {
  return {announcement(number, last_committed), query("BEGIN"), event(30, "rows"),
          event(binlog::kXid, "12345678")};
}

Stream xa(char is_one_phase) {
  return {announcement(1), query("XA START X'6162',X'',1"), event(30, "rows"),
          query("XA END X'6162',X'',1"), event(binlog::kXaPrepare, {is_one_phase})};
}

Stream relayed(const Stream &stream, Runs *runs) {
  Stream result(1);
  InboundGroup group(view(stream[0]), true);
  for (const std::string &each : stream)
    group.add(view(each), [&](const uint8_t *bytes, size_t length) {
      result.emplace_back(bytes, bytes + length);
    });
  result[0] = group.opener(1, 1, runs);
  return result;
}

std::vector<int> types(const Stream &stream) {
  std::vector<int> found;
  for (const std::string &each : stream) found.push_back(view(each).type());
  return found;
}

TEST(GtidSet, AgreesWithASetOfNumbers) {
  std::mt19937 dice(1);
  const Uuid uuid = parse_uuid(kUuid);
  Set set;
  std::set<int64_t> numbers;
  for (int round = 0; round < 5000; round++) {
    const int64_t first = 1 + dice() % 40, last = first + dice() % 5;
    const Set range =
        Set::parse(kUuid + (':' + std::to_string(first)) + '-' + std::to_string(last));
    const bool adds = dice() % 2;
    set = adds ? set + range : set - range;
    for (int64_t number = first; number <= last; number++)
      adds ? void(numbers.insert(number)) : void(numbers.erase(number));
    for (int64_t number = 1; number < 50; number++)
      ASSERT_EQ(set.contains(Gtid{uuid, number}), numbers.count(number));
    ASSERT_EQ(Set::decode(Bytes(Set::parse(set.text()).encode())).text(), set.text());
  }
}

TEST(Inbound, AOnePhaseTransactionBecomesAnOrdinaryOne) {
  Runs runs;
  const Stream ordinary = relayed(xa(1), &runs), prepared = relayed(xa(0), &runs);
  EXPECT_EQ(types(ordinary), (std::vector<int>{162, 30, 16}));
  EXPECT_EQ(binlog::EventGroup(view(ordinary[0])).xid, "");
  EXPECT_EQ(types(prepared), (std::vector<int>{162, 30, 2, 38}));
  EXPECT_EQ(xid_text(binlog::EventGroup(view(prepared[0])).xid), "X'6162',X'',1");
}

TEST(Inbound, OnlyIndependentGroupsShareACommitId) {
  Runs runs;
  const auto id = [&](const Stream &stream) {
    return binlog::EventGroup(view(relayed(stream, &runs)[0])).commit_id;
  };
  const uint64_t first = id(transaction(1, 0));
  EXPECT_EQ(id(transaction(2, 0)), first);
  const uint64_t second = id(transaction(3, 1));
  EXPECT_NE(second, first);
  EXPECT_EQ(id({announcement(4, 2), query("DROP TABLE t")}), 0u);
  EXPECT_NE(id(transaction(5, 2)), second);
}

TEST(Outbound, AReplacementKeepsItsLength) {
  for (const size_t length : {19, 21, 22, 26, 27}) {
    const std::string ours = event(binlog::kGtid, std::string(length, '\0'));
    const std::string begin = replacement_for(view(ours), true);
    ASSERT_EQ(begin.size(), ours.size());
    EXPECT_EQ(view(begin).query_start(), "BEGIN");
  }
  for (size_t part = 0; part <= 64; part++) {
    const std::string xid =
        "\xff\xff\xff\x7f"s + char(part) + char(part) + std::string(2 * part, 'x');
    std::string body = std::string(12, '\0') + char(binlog::kPreparesXa) + xid;
    body.resize(room_for_xa_start(2 * part));
    const std::string ours = event(binlog::kGtid, body);
    const std::string start = replacement_for(view(ours), true);
    ASSERT_EQ(start.size(), ours.size());
    EXPECT_EQ(parse_xid(view(start).query_start(400).substr(9)), xid);
  }
}

TEST(Framing, AGroupThatIsCutShortIsNeverClosed) {
  Framing framing;
  Stream stream = transaction(1);
  stream.back() = event(binlog::kRotate, "12345678next");
  for (const std::string &each : stream) EXPECT_FALSE(framing.add(view(each)).closes);
  EXPECT_TRUE(framing.add(view(query("CREATE TABLE t (a INT)"))).closes);
}

TEST(Saved, VersionOneStaysReadable) {
  const std::string text = "format=1\nunlogged="s + kUuid +
                           ":1-5\nexecuted=\nlost=\nrunning=" + kUuid +
                           ":9 7 123 1\nend\n";
  EXPECT_EQ(Saved::parse(text).text(), text);
  for (size_t length = 0; length < text.size(); length++)
    EXPECT_THROW(Saved::parse(text.substr(0, length)), Damaged);
}

/** The sanitizers are the judges. @return how many of the inputs were refused */
template <typename Read>
int fuzz(const std::string &sound, size_t least, Read read) {
  std::mt19937 dice(1);
  int refused = 0;
  for (int round = 0; round < 20000; round++) {
    std::string input = sound;
    for (int faults = 1 + dice() % 3; faults; faults--)
      input[dice() % input.size()] =
          dice() % 2 ? char(dice()) : sound[dice() % sound.size()];
    if (dice() % 3 == 0) input.resize(least + dice() % (input.size() - least));
    input.shrink_to_fit();
    try {
      read(input);
    } catch (const Damaged &) {
      refused++;
    }
  }
  return refused;
}

TEST(Fuzz, Sets) {
  const Set set = Set::parse(kUuid + ":1-5:9223372036854775806"s);
  EXPECT_GT(fuzz(set.text(), 0, Set::parse), 0);
  EXPECT_GT(fuzz(kUuid + ":5"s, 0, Gtid::parse), 0);
  EXPECT_GT(
      fuzz(set.encode(), 0, [](const std::string &x) { Set::decode(Bytes(x)).text(); }),
      0);
  EXPECT_GT(fuzz(Saved{set, set, {}, {{}}}.text(), 0, Saved::parse), 0);
  EXPECT_GT(fuzz("[auto]\nserver-uuid="s + kUuid, 0, uuid_in_options), 0);
}

TEST(Fuzz, Events) {
  const size_t kLeast = binlog::kHeaderBytes + binlog::kChecksumBytes;
  Runs runs;
  int refused = 0;
  const Stream sound = xa(0);
  for (size_t i = 0; i < sound.size(); i++)
    refused += fuzz(sound[i], kLeast, [&](const std::string &damaged) {
      Stream stream = sound;
      stream[i] = damaged;
      Framing().add(view(damaged));
      relayed(stream, &runs);
    });
  fuzz(relayed(sound, &runs)[0], kLeast,
       [](const std::string &damaged) { replacement_for(view(damaged), true); });
  refused += fuzz(event(binlog::kFormat, std::string(96, '\1')), kLeast,
                  [](const std::string &damaged) {
                    widened_format(view(damaged));
                    quiet_format(view(damaged), false);
                  });
  EXPECT_GT(refused, 0);
}

}  // namespace
