// SPDX-License-Identifier: GPL-2.0-only
#include "node_cursor.h"

#include "btr0btr.h"
#include "trx0sys.h"

#include "key.h"

namespace outrider {

namespace {

/** The rollback of a bulk load frees every leaf under no latch but the root's. */
bool is_loaded_by_another(const dict_table_t &table) {
  const trx_id_t loader = table.bulk_trx_id;
  if (!loader) return false;
  trx_t *own = current_trx();
  return !(own && own->id == loader) && trx_sys.is_registered(own, loader);
}

}  // namespace

void NodeCursor::release() {
  TriedPage().swap(m_page);
  if (m_index_locked) m_index.lock.s_unlock();
  m_index_locked = false;
  m_pointer = nullptr;
}

/** Latches the page before it lets go of the current one. */
NodeCursor::Result NodeCursor::enter(uint32_t page_no) {
  TriedPage page(m_index, page_no);
  if (!page) return m_reader.request_node(m_index, page_no) ? kRequestedNode : kBlocked;
  if (m_reader.keeps_pages && page.level()) page.keep();
  page.touch();
  m_page.swap(page);
  return kFound;
}

bool NodeCursor::seek_in_page(const dtuple_t &key, page_cur_mode_t mode) {
  if (!m_pointer || m_page.level() != 1) return false;
  m_pointer = m_page.search(m_index, key, mode);
  // The last pointer also stands for the keys of the pages to the right.
  return m_pointer && page_rec_is_user_rec(m_pointer) &&
         (adjacent_user_record(m_pointer, true) || sibling(true) == FIL_NULL);
}

NodeCursor::Result NodeCursor::seek(const dtuple_t &key, page_cur_mode_t mode) {
  if (seek_in_page(key, mode)) return kFound;
  release();
  m_index_locked = m_index.lock.s_lock_try();
  if (!m_index_locked) return kBlocked;

  Result result = enter(m_index.page);
  if (result != kFound) return result;
  if (is_loaded_by_another(*m_index.table)) return kNone;
  for (uint32_t level = m_page.level(); level > 0 && level == m_page.level(); level--) {
    m_pointer = m_page.search(m_index, key, mode);
    if (!m_pointer || !page_rec_is_user_rec(m_pointer)) break;
    if (level == 1) return kFound;
    result = enter(leaf_page_no());
    if (result != kFound) return result;
  }
  return kNone;
}

uint32_t NodeCursor::sibling(bool forward) const {
  return forward ? btr_page_get_next(m_page.frame()) : btr_page_get_prev(m_page.frame());
}

NodeCursor::Result NodeCursor::step(bool forward) {
  if (const rec_t *next = adjacent_user_record(m_pointer, forward)) {
    m_pointer = next;
    return kFound;
  }
  const uint32_t page_no = sibling(forward);
  if (page_no == FIL_NULL) return kNone;
  TriedPage page(m_index, page_no);
  if (!page) return m_reader.request_node(m_index, page_no) ? kRequestedNode : kBlocked;
  const page_t *frame = page.frame();
  const rec_t *edge =
      forward ? page_get_infimum_rec(frame) : page_get_supremum_rec(frame);
  const rec_t *first = page.level() == 1 ? adjacent_user_record(edge, forward) : nullptr;
  if (!first) return kNone;
  page.touch();
  m_page.swap(page);
  m_pointer = first;
  return kFound;
}

uint32_t NodeCursor::leaf_page_no() const {
  ut_ad(m_index_locked && m_page && m_pointer);
  Offsets offsets;
  return btr_node_ptr_get_child_page_no(m_pointer, offsets.of(m_pointer, m_index));
}

void NodeCursor::request_sibling(bool forward) const {
  const uint32_t page_no = sibling(forward);
  if (page_no != FIL_NULL) m_reader.request_node(m_index, page_no);
}

}  // namespace outrider
