// SPDX-License-Identifier: GPL-2.0-only
// The depth policy on a simulated queue: a scan and a neighbour share a disk.
#include <gtest/gtest.h>

#include <deque>
#include <functional>
#include <queue>
#include <random>
#include <set>

#include "prefetch/policy/admission.h"
#include "prefetch/policy/window.h"

namespace outrider::prefetch {
namespace {

constexpr uint64_t kSecond = 1000000;
constexpr uint64_t kStart = 100 * kSecond;
constexpr size_t kCeiling = 768;

struct Profile {
  const char *name;
  uint64_t read_micros;
  uint64_t write_micros;
  size_t at_once;
  /** What a scan must gain beside one neighbour. */
  double least_gain;
};

constexpr Profile kCloud{"cloud", 1000, 1000, 64, 5};
constexpr Profile kArray{"array", 5000, 200, 4, 1.8};
constexpr Profile kProfiles[] = {kCloud,
                                 kArray,
                                 {"volatile", 100, 1000, 64, 1.7},
                                 {"iops-1000", 2000, 2000, 2, 0.99},
                                 {"iops-3000", 1000, 1000, 3, 1.4}};

struct Neighbour {
  Neighbours::Wait kind = Neighbours::kCommit;
  /** One after another, for each wait. */
  int requests = 1;
  uint64_t pause_micros = 100;
  bool pauses_at_random = false;
  size_t clients = 1;
  /** How much longer it pauses while the scan has a whole processor. */
  double shares_processor = 0;
  uint64_t leaves_at = UINT64_MAX;
};

class Simulation {
 public:
  /** @param jitter  of the disk's latency, as the deviation of its logarithm */
  Simulation(Profile disk, Neighbour neighbour, bool prefetches, double jitter = 0.05,
             unsigned seed = 1)
      : m_disk(disk),
        m_neighbour(neighbour),
        m_window(prefetches ? 1024 : 0),
        m_random(seed),
        m_jitter(-jitter * jitter / 2, jitter) {
    for (size_t i = 0; i < disk.at_once; i++) m_channels.insert(0);
    at(kStart, [this] { cross(); });
    for (size_t i = 0; i < neighbour.clients; i++)
      at(kStart + 50000 + i * 777, [this] { begin_wait(); });
  }

  struct Outcome {
    double pages = 0;
    double waits = 0;
    double waited = 0;
    double mean_wait() const { return waited / waits; }
  };

  Outcome run(uint64_t micros) {
    m_outcome = {};
    for (m_end += micros; m_events.top().first < m_end;) {
      const Event event = m_events.top();
      m_events.pop();
      m_now = event.first;
      event.second();
    }
    return m_outcome;
  }

 private:
  static constexpr uint64_t kPageMicros = 100;
  using Event = std::pair<uint64_t, std::function<void()>>;
  struct Later {
    bool operator()(const Event &a, const Event &b) const { return a.first > b.first; }
  };

  void at(uint64_t time, std::function<void()> action) {
    m_events.emplace(time, std::move(action));
  }

  /** @return when the request completes */
  uint64_t submit(uint64_t micros) {
    const auto takes = uint64_t(double(micros) * m_jitter(m_random));
    const uint64_t done = std::max(m_now, *m_channels.begin()) + takes;
    m_channels.erase(m_channels.begin());
    m_channels.insert(done);
    return done;
  }

  uint64_t read() {
    m_started++;
    return submit(m_disk.read_micros);
  }

  /** As LeafStream does. */
  void cross() {
    m_in_flight.erase(m_in_flight.begin(), m_in_flight.upper_bound(m_now));
    const bool fetches = m_ahead.empty();
    uint64_t arrives = fetches ? 0 : m_ahead.front();
    if (!fetches) {
      m_ahead.pop_front();
      m_window.used(1);
    }
    const size_t room = m_admission.room(m_now, {m_started, m_in_flight.size(), kCeiling},
                                         m_ahead.size(), fetches);
    for (size_t n = std::min(room, room_below(m_window.size(), m_ahead.size())); n; n--)
      m_ahead.push_back(*m_in_flight.insert(read()));
    if (fetches) {
      arrives = read();
      if (m_in_flight.empty() || !m_outcome.pages)
        m_admission.read_depth.on_idle_read(arrives - m_now);
    }
    const uint64_t next = std::max(m_now, arrives) + kPageMicros;
    m_page_interval += (double(next - m_now) - m_page_interval) / 16;
    m_outcome.pages++;
    at(next, [this] { cross(); });
  }

  void begin_wait() {
    if (m_now >= m_neighbour.leaves_at) return;
    if (m_neighbour.kind == Neighbours::kCommit) m_admission.notice_neighbour(m_now);
    go_on(m_now, m_neighbour.requests);
  }

  void go_on(uint64_t begin, int requests) {
    if (requests) {
      const bool reads = m_neighbour.kind == Neighbours::kRead;
      return at(reads ? read() : submit(m_disk.write_micros),
                [=] { go_on(begin, requests - 1); });
    }
    m_admission.on_neighbour_wait(m_neighbour.kind, begin, m_now, kCeiling);
    m_admission.notice_neighbour(m_now);
    m_outcome.waits++;
    m_outcome.waited += double(m_now - begin);
    double pause = double(m_neighbour.pause_micros) *
                   (1 + m_neighbour.shares_processor * kPageMicros / m_page_interval);
    if (m_neighbour.pauses_at_random)
      pause *= std::exponential_distribution<>()(m_random);
    at(m_now + uint64_t(pause), [this] { begin_wait(); });
  }

  const Profile m_disk;
  const Neighbour m_neighbour;
  Admission m_admission;
  Window m_window;
  std::mt19937 m_random;
  std::lognormal_distribution<> m_jitter;
  std::priority_queue<Event, std::vector<Event>, Later> m_events;
  /** When each is free, completes and arrives. */
  std::multiset<uint64_t> m_channels;
  std::multiset<uint64_t> m_in_flight;
  std::deque<uint64_t> m_ahead;
  uint64_t m_now = 0;
  uint64_t m_end = kStart;
  uint64_t m_started = 0;
  double m_page_interval = 1000;
  Outcome m_outcome;
};

/** Against stock; above 1 is better. */
struct Ratios {
  double scan;
  double pace;
  double wait;
};

Ratios compare(const Simulation::Outcome &stock, const Simulation::Outcome &ours) {
  return {ours.pages / stock.pages, ours.waits / stock.waits,
          stock.mean_wait() / ours.mean_wait()};
}

Ratios against_stock(Profile disk, Neighbour neighbour, uint64_t seconds,
                     double jitter = 0.05, unsigned seed = 1) {
  return compare(Simulation(disk, neighbour, false, jitter, seed).run(seconds * kSecond),
                 Simulation(disk, neighbour, true, jitter, seed).run(seconds * kSecond));
}

Neighbour committer(int requests) {
  Neighbour neighbour;
  neighbour.requests = requests;
  return neighbour;
}

Neighbour reader() {
  Neighbour neighbour;
  neighbour.kind = Neighbours::kRead;
  return neighbour;
}

Neighbour nobody() {
  Neighbour neighbour;
  neighbour.clients = 0;
  return neighbour;
}

double pages_a_second_at_best(Profile disk) {
  return std::min(10000.0, double(disk.at_once * kSecond) / double(disk.read_micros));
}

TEST(Admission, AScanAloneHasTheWholeDisk) {
  for (const Profile &disk : kProfiles) {
    EXPECT_GT(Simulation(disk, nobody(), true).run(kSecond).pages,
              0.97 * pages_a_second_at_best(disk))
        << disk.name;
  }
}

TEST(Admission, NeighboursKeepTheirPaceAndTheScanStillGains) {
  for (const Profile &disk : kProfiles) {
    // Redo alone; a binary log too, with the file system's journal; point reads.
    for (const Neighbour &neighbour : {committer(1), committer(5), reader()}) {
      const Ratios ratios = against_stock(disk, neighbour, 3);
      EXPECT_GT(ratios.pace, 0.95) << disk.name;
      EXPECT_GT(ratios.scan, disk.least_gain) << disk.name;
    }
  }
}

TEST(Admission, NeighboursThatFillTheDiskKeepIt) {
  for (const Profile &disk : {kArray, kProfiles[3], kProfiles[4]}) {
    Neighbour many = reader();
    many.clients = 8;
    EXPECT_GT(against_stock(disk, many, 20).pace, 0.96) << disk.name;
  }
}

TEST(Admission, AnOccasionalCommitWaitsNoLonger) {
  for (uint64_t pause : {kSecond / 10, kSecond}) {
    Neighbour occasional = committer(5);
    occasional.pause_micros = pause;
    Simulation stock(kArray, occasional, false), ours(kArray, occasional, true);
    // The first commits come unannounced.
    ours.run(3 * pause);
    const Ratios ratios = compare(stock.run(250 * pause), ours.run(250 * pause));
    EXPECT_GT(ratios.wait, 0.95) << pause;
    EXPECT_GT(ratios.scan, 1.5) << pause;
  }
}

TEST(Admission, ARareCommitFindsAShortQueueAndCostsTheScanLittle) {
  Neighbour rare = committer(5);
  rare.pause_micros = 5 * kSecond;
  const auto outcome = Simulation(kArray, rare, true).run(30 * kSecond);
  EXPECT_LT(outcome.mean_wait(), 3.0 * kArray.read_micros);
  EXPECT_GT(outcome.pages, 0.95 * 30 * pages_a_second_at_best(kArray));
}

TEST(Admission, CommitsThatDoNotSyncKeepTheirProcessor) {
  Neighbour relaxed = committer(0);
  relaxed.shares_processor = 0.5;
  EXPECT_GT(against_stock(kCloud, relaxed, 4).pace, 0.95);
}

TEST(Admission, NoiseIsNotTakenForHarm) {
  Neighbour irregular = committer(1);
  irregular.pause_micros = 5000;
  irregular.pauses_at_random = true;
  // One run may have bad luck, and then errs on the neighbour's side.
  double gains = 0;
  for (unsigned seed = 1; seed <= 4; seed++)
    gains += against_stock(kCloud, irregular, 6, 0.5, seed).scan;
  EXPECT_GT(gains / 4, 3);
}

TEST(Admission, HarmIsNotTakenForNoise) {
  for (const Profile &disk : {kArray, kProfiles[3], kProfiles[4]})
    EXPECT_GT(against_stock(disk, committer(2), 10, 0.5).pace, 0.95) << disk.name;
}

TEST(Baseline, IsNotSwayedByOneStall) {
  Baseline baseline;
  for (int i = 0; i < 25; i++) baseline.add(i == 12 ? 200000 : 2000);
  EXPECT_LT(baseline.mean(), 2100);
  EXPECT_LT(baseline.samples_needed(), 25);
}

TEST(Admission, TheScanHasTheWholeDiskAgainWhenTheNeighbourLeaves) {
  for (const Profile &disk : kProfiles) {
    Neighbour leaving = committer(5);
    leaving.leaves_at = kStart + kSecond;
    Simulation simulation(disk, leaving, true);
    simulation.run(kSecond + kSecond / 4);
    EXPECT_GT(simulation.run(kSecond).pages, 0.97 * pages_a_second_at_best(disk))
        << disk.name;
  }
}

TEST(Admission, AStreamIsNotShutOutByAnother) {
  Admission admission;
  EXPECT_EQ(admission.room(kSecond, {500, 500, kCeiling}, 0, 0), 2U);
  EXPECT_EQ(admission.room(kSecond, {500, 500, kCeiling}, 2, 0), 0U);
  EXPECT_EQ(admission.room(kSecond, {kCeiling, kCeiling, kCeiling}, 0, 0), 0U);
}

}  // namespace
}  // namespace outrider::prefetch
