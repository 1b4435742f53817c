// SPDX-License-Identifier: GPL-2.0-only
#include "join_link.h"

namespace outrider {
namespace prefetch {

JoinLink::JoinLink(Access &outer, Access &inner, dict_index_t &index, Key sample,
                   const Field *const *sources)
    : RowConsumer(kJoin), m_inner(inner), m_index(index), m_sample(std::move(sample)) {
  ut_ad(!inner.feeder() && inner.carried_columns().empty());
  inner.set_feeder(&outer);
  for (size_t i = 0; i < m_sample.n_fields(); i++) {
    m_sources.push_back(sources[i] ? JoinColumn(*sources[i]) : JoinColumn());
    if (sources[i]) inner.carry(m_sources.back());
  }
  outer.add(*this);
}

JoinLink::~JoinLink() {
  if (Access *outer = m_inner.feeder()) outer->remove(*this);
  m_inner.set_feeder(nullptr);
}

/** @return nothing if a part is NULL or not known */
Key JoinLink::key_from(const Values &carried) const {
  Value values[kMaxFields];
  IntegerBuffer integers[kMaxFields];
  for (size_t i = 0; i < m_sources.size(); i++) {
    const JoinColumn &source = m_sources[i];
    values[i] = source.id()
                    ? source.form().for_column(carried.column(source.id()),
                                               *m_index.fields[i].col, integers[i])
                    : Value::of(m_sample.tuple()->fields[i]);
    if (source.id() && !values[i].has_bytes()) return {};
  }
  return Key::from_values(m_index, values, m_sources.size());
}

bool JoinLink::on_row(const Record &row, const Values &carried, const Place &place) {
  Values onward;
  for (const JoinColumn &column : m_inner.carried_columns())
    onward.add(column.id(), column.in(m_inner.feeder()->table(), row, carried));
  Place own = place;
  own.tag = onward.fingerprint();
  // The same search again would find its pages cached, and lead to the same others.
  if (stream().ends_with(own)) return false;
  Key key = key_from(onward);
  if (!key) return false;
  Lookup lookup = Lookup::equal_to(m_index, std::move(key));
  lookup.place = own;
  lookup.carried = std::move(onward);
  stream().push(std::move(lookup));
  return true;
}

void JoinLink::before_search() {
  const uint64_t tag = m_inner.capture().fingerprint();
  Access *outer = m_inner.feeder();
  if (!outer) return;
  const bool is_interested = stream().is_interested();
  // The outer row may have arrived only with the reader's own read.
  if (!stream().size() && is_interested) m_inner.advance_tree(true);
  if (outer->keys().has_current()) m_inner.reach(tag, outer->keys().current_number());
  if (is_interested) m_inner.advance_tree(stream().is_urgent());
}

}  // namespace prefetch
}  // namespace outrider
