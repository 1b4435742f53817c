// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "access.h"
#include "lookahead/engine.h"

namespace outrider {
namespace prefetch {

/** Lets the SQL layer feed an Access, with keys in its own format. */
class ServerQueue final : public KeyQueue {
 public:
  explicit ServerQueue(Access &access) : m_access(access), m_stream(access.keys()) {}

  size_t size() const override { return m_stream.size(); }
  size_t wanted() override { return m_stream.wanted(); }
  bool full() const override { return m_stream.full(); }
  void push_range(handler &file, unsigned keyno, const KEY_MULTI_RANGE &range,
                  uint64_t tag) override;
  void push_row(handler &file, const uchar *position, uint64_t tag) override;
  void push_nothing(uint64_t tag) override;
  void reach(uint64_t tag) override {
    if (!m_access.reach(tag)) m_stream.clear();
  }
  void request() override {
    m_access.advance_tree(m_has_pushed || m_stream.is_urgent());
    m_has_pushed = false;
  }

 private:
  void push(Lookup lookup, uint64_t tag);

  Access &m_access;
  KeyStream &m_stream;
  bool m_has_pushed = false;
};

}  // namespace prefetch
}  // namespace outrider
