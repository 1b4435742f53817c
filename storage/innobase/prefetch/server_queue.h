// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "key_stream.h"
#include "lookahead/engine.h"

namespace outrider {
namespace prefetch {

/** A key stream that is fed by the SQL layer, in its key format. */
class ServerQueue final : public KeyQueue {
 public:
  ServerQueue(size_t most_pages, KeySource source);

  KeyStream &stream() { return m_stream; }

  size_t size() const override { return m_stream.size(); }
  size_t wanted() override { return m_stream.wanted(); }
  bool full() const override { return m_stream.full(); }
  void push_range(handler &file, unsigned keyno, const KEY_MULTI_RANGE &range,
                  uint64_t tag) override;
  void push_row(handler &file, const uchar *position, uint64_t tag) override;
  void push_nothing(uint64_t tag) override;
  void reach(uint64_t tag) override {
    if (!m_stream.reach(tag)) m_stream.clear();
  }
  void request(handler &file) override;

 private:
  KeyStream m_stream;
  const KeySource m_source;
};

}  // namespace prefetch
}  // namespace outrider
