// SPDX-License-Identifier: GPL-2.0-only
// Tells the prefetcher how long commits take, so that it can keep out of their way.
#pragma once

#include <cstdint>

namespace outrider {

class CommitObserver {
 public:
  virtual ~CommitObserver() = default;

  /** @return what to give to on_end(), or 0 if this commit is of no interest */
  virtual uint64_t on_begin() = 0;
  virtual void on_end(uint64_t begin) = 0;
};

/** Set by InnoDB while it is loaded. */
extern CommitObserver *commit_observer;

/** Lives for a whole commit, and so covers whichever logs it writes and syncs. */
class CommitWait {
 public:
  explicit CommitWait(bool changes_data)
      : m_begin(changes_data && commit_observer ? commit_observer->on_begin() : 0) {}
  CommitWait(const CommitWait &) = delete;
  CommitWait &operator=(const CommitWait &) = delete;
  ~CommitWait() {
    if (m_begin) commit_observer->on_end(m_begin);
  }

 private:
  const uint64_t m_begin;
};

}  // namespace outrider
