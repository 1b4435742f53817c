// SPDX-License-Identifier: GPL-2.0-only
/* Decides from which table's coming rows the searches of a nested loop or a subquery are
foreseen. Each table is looked at once in a statement, at its second search after a miss.

That feeder is the latest earlier table that gives a part of the key, or whose condition
spares the search. The key's other columns must be carried to it: they are from the tables
that feed it in turn, or from tables that stand still while those are read. */
#include "partitions.h"

#include "sql_select.h"

#include "coming_rows.h"
#include "condition.h"
#include "hints.h"
#include "waits.h"

namespace outrider {

namespace {

bool is_placed(JOIN_TAB &tab);

handler *reader_of(const TABLE &table) {
  return table.file ? Partitions(*table.file).only() : nullptr;
}

bool searches_by_key(const JOIN_TAB &tab) {
  return (tab.type == JT_EQ_REF || tab.type == JT_REF || tab.type == JT_REF_OR_NULL ||
          tab.type == JT_UNIQUE_SUBQUERY || tab.type == JT_INDEX_SUBQUERY) &&
         tab.ref.key >= 0 && tab.ref.key < int(tab.table->s->keys);
}

Item *where_of(const JOIN_TAB &tab) {
  return tab.pre_idx_push_select_cond ? tab.pre_idx_push_select_cond : tab.select_cond;
}

/** Whether the join goes on for a row that it has no match for. */
bool is_optional(const JOIN_TAB &tab) { return tab.first_inner != nullptr; }

/** Whether `table` is read outside the loop of `tab`, perhaps by an enclosing query. */
bool precedes(const TABLE &table, const JOIN_TAB &tab) {
  const JOIN_TAB *own = table.reginfo.join_tab;
  if (table.const_table) return true;
  if (!own || !own->join) return false;
  if (own->join == tab.join) return own->bush_root_tab == tab.bush_root_tab && own < &tab;
  return own->join->select_lex->nest_level < tab.join->select_lex->nest_level;
}

/** Whether the lookups of `feeder` can know the values of this table's columns. */
bool can_carry(const TABLE &table, const JOIN_TAB &feeder) {
  for (const TABLE *link = feeder.table;;) {
    if (link == &table) return true;
    const TABLE *before = prefetch_engine->feeder_of(*reader_of(*link));
    if (!before)
      return link->reginfo.join_tab && precedes(table, *link->reginfo.join_tab);
    link = before;
  }
}

/** Whether a value of one column can be searched for in the other. Text that is not ASCII
may be missed, which costs only a wait. */
bool converts_as_stored(const Field &from, const Field &to) {
  const auto is_integer = [](const Field &field) {
    return field.cmp_type() == INT_RESULT && field.type() != MYSQL_TYPE_YEAR;
  };
  const auto is_text = [](const Field &field) {
    return field.type_handler()->is_general_purpose_string_type();
  };
  if (!has_plain_bytes(from) || (from.flags & BLOB_FLAG)) return false;
  if (is_text(from) && is_text(to))
    return from.charset() == to.charset() ||
           (from.charset()->mbminlen == 1 && to.charset()->mbminlen == 1);
  return (is_integer(from) && is_integer(to) && has_plain_bytes(to)) || to.eq_def(&from);
}

/** Finds the feeder of one table. */
class FeederSearch {
 public:
  explicit FeederSearch(JOIN_TAB &tab) : m_tab(tab) {
    m_place.keyno = tab.ref.key;
    m_place.key = tab.ref.key_buff;
    m_place.key_length = tab.ref.key_length;
  }

  /** @return kNone also if the key is constant, and so needs no feeder */
  Obstacle run() {
    const Obstacle obstacle = find_sources();
    if (obstacle != Obstacle::kNone || m_tables.empty()) return obstacle;
    JOIN_TAB *by_key = nullptr, *by_condition = nullptr, *announced = nullptr;
    for (JOIN_TAB *tab = previous(m_tab); tab && !by_key; tab = previous(*tab)) {
      if (tab->cache) return Obstacle::kJoinBuffer;
      if (gives_key(*tab->table)) by_key = tab;
      if (!can_feed(*tab) || (is_optional(*tab) && !by_key)) continue;
      if (!by_condition && (by_key || has_condition(*tab))) by_condition = tab;
      if (outer_in_memory(*tab)) announced = tab;
    }
    // A subquery's first table is fed by the enclosing query.
    if (!by_key && !by_condition) by_condition = enclosing_source();
    const JOIN_TAB *feeder = by_condition ? by_condition : announced;
    if (feeder) m_place.outer = reader_of(*feeder->table);
    if (feeder) return Obstacle::kNone;
    const auto is_partitioned = [](const TABLE *table) {
      return Partitions(*table->file).first() && !reader_of(*table);
    };
    return std::any_of(m_tables.begin(), m_tables.end(), is_partitioned)
               ? Obstacle::kPartitions
               : Obstacle::kOuterRows;
  }

  const JoinPlace &place() const { return m_place; }

 private:
  static JOIN_TAB *previous(JOIN_TAB &tab) {
    const JOIN_TAB *first = tab.bush_root_tab
                                ? tab.bush_root_tab->bush_children->start
                                : tab.join->join_tab + tab.join->const_tables;
    return &tab > first ? &tab - 1 : nullptr;
  }

  static bool has_condition(const JOIN_TAB &tab) {
    const auto is_known = [&](const TABLE &table) { return can_carry(table, tab); };
    return !condition_on(*tab.table, where_of(tab), is_known).is_true();
  }

  Obstacle find_sources() {
    const KEY_PART_INFO *parts = m_tab.table->key_info[m_tab.ref.key].key_part;
    for (uint i = 0; i < m_tab.ref.key_parts; i++) {
      Item *item = m_tab.ref.items[i];
      const Field *field = as_field(item);
      if (field ? field->table->const_table : item->const_item()) continue;
      if (!field || field->table == m_tab.table) return Obstacle::kKeyExpression;
      if (!converts_as_stored(*field, *m_tab.table->field[parts[i].fieldnr - 1]))
        return Obstacle::kKeyConversion;
      m_place.sources[i] = field;
      m_tables.push_back(field->table);
    }
    return Obstacle::kNone;
  }

  bool gives_key(const TABLE &table) const {
    return std::find(m_tables.begin(), m_tables.end(), &table) != m_tables.end();
  }

  bool can_feed(JOIN_TAB &tab) const {
    const auto is_carried = [&](const TABLE *table) { return can_carry(*table, tab); };
    if (tab.bush_children || !is_placed(tab) || reads_sorted_copies(tab)) return false;
    // A search for one row that nobody foresaw gives no lead.
    if (tab.type == JT_EQ_REF && !outer_in_memory(tab) &&
        !prefetch_engine->feeder_of(*reader_of(*tab.table)))
      return false;
    return std::all_of(m_tables.begin(), m_tables.end(), is_carried);
  }

  JOIN_TAB *enclosing_source() const {
    for (const TABLE *table : m_tables) {
      JOIN_TAB *tab = table->reginfo.join_tab;
      if (tab && tab->table == table && tab->join != m_tab.join && !tab->cache &&
          precedes(*table, m_tab) && can_feed(*tab))
        return tab;
    }
    return nullptr;
  }

  JOIN_TAB &m_tab;
  JoinPlace m_place;
  /** Those that give parts of the key. */
  std::vector<const TABLE *> m_tables;
};

void place(JOIN_TAB &tab, handler &file) {
  FeederSearch search(tab);
  if (searches_by_key(tab) && !outer_in_memory(tab)) {
    const Obstacle obstacle = search.run();
    if (obstacle != Obstacle::kNone) prefetch_engine->waits(file).obstacle = obstacle;
  }
  prefetch_engine->place(file, search.place());
  // Only now is it known that the table feeds another, and so needs its condition.
  if (handler *outer = search.place().outer) {
    const JOIN_TAB &feeder = *outer->get_table()->reginfo.join_tab;
    const auto is_known = [&](const TABLE &table) { return can_carry(table, feeder); };
    prefetch_engine->set_condition(
        *outer, condition_on(*feeder.table, where_of(feeder), is_known));
  }
}

/** Places the table, if its time has come. */
bool is_placed(JOIN_TAB &tab) {
  handler *file = tab.table ? reader_of(*tab.table) : nullptr;
  if (!file || tab.table->reginfo.join_tab != &tab) return false;
  const PrefetchEngine::JoinState state = prefetch_engine->join_state(*file);
  if (state == PrefetchEngine::kUnplaced) place(tab, *file);
  return state != PrefetchEngine::kTooEarly;
}

}  // namespace

void look_ahead_in_join(JOIN_TAB &inner) {
  handler *first = Partitions(*inner.table->file).first();
  if (!first) return;
  if (is_placed(inner)) prefetch_engine->before_join_search(*first);
  if (!searches_by_key(inner)) return;
  if (JOIN_TAB *outer = outer_in_memory(inner))
    announce_coming_keys(*outer, inner);
  else if (!reader_of(*inner.table))
    prefetch_engine->waits(*first).obstacle = Obstacle::kPartitions;
}

}  // namespace outrider
