// SPDX-License-Identifier: GPL-2.0-only
#include "tried_page.h"

#include "btr0btr.h"
#include "buf0lru.h"
#include "page0cur.h"
#include "srv0srv.h"

#include "../upstream_innodb.h"

namespace outrider {

namespace {

/** Like buf_page_try_get(), but counts no page access, and decompresses: a page that
was read asynchronously stays compressed until someone uses it.
@return the block, buffer-fixed and S-latched */
buf_block_t *try_latch(page_id_t id, bool unzips) {
  buf_pool_t::hash_chain &chain = buf_pool.page_hash.cell_get(id.fold());
  page_hash_latch &hash_latch = buf_pool.page_hash.lock_get(chain);

  hash_latch.lock_shared();
  buf_page_t *page = buf_pool.page_hash.get(id, chain);
  const bool latched =
      page && !upstream::is_placeholder(*page) &&
      (page->frame ? page->lock.s_lock_try() : unzips && page->lock.x_lock_try());
  if (latched) page->fix();
  hash_latch.unlock_shared();

  if (!latched) return nullptr;
  if (page->frame) return reinterpret_cast<buf_block_t *>(page);

  if (page->is_freed()) {
    page->lock.x_unlock();
    page->unfix();
    return nullptr;
  }
  // Waits only for threads that have fixed the page and are about to back off.
  buf_block_t *block = buf_pool.unzip(page, chain);
  if (!block) return nullptr;
  block->page.lock.x_unlock();
  if (block->page.lock.s_lock_try()) return block;
  block->page.unfix();
  return nullptr;
}

void release(buf_block_t *block) {
  block->page.lock.s_unlock();
  block->page.unfix();
}

bool belongs_to(const buf_block_t &block, const dict_index_t &index) {
  const page_t *frame = block.page.frame;
  const uint16_t type = fil_page_get_type(frame);
  return !block.page.is_freed() &&
         (type == FIL_PAGE_INDEX || type == FIL_PAGE_TYPE_INSTANT) &&
         btr_page_get_index_id(frame) == index.id &&
         (page_is_comp(frame) != 0) == index.table->not_redundant();
}

}  // namespace

bool is_prefetchable(const dict_index_t &index) {
  // Forced recovery admits damaged pages, which only a real reader should parse.
  return !srv_force_recovery && index.is_btree() && index.page != FIL_NULL &&
         !index.is_corrupted() && index.table->space && index.table->is_readable() &&
         !index.table->is_temporary();
}

TriedPage::TriedPage(const dict_index_t &index, uint32_t page_no)
    : m_block(try_latch(page_id_t{index.table->space_id, page_no}, true)) {
  if (m_block && !belongs_to(*m_block, index)) {
    release(m_block);
    m_block = nullptr;
  }
}

TriedPage::TriedPage(page_id_t id) : m_block(try_latch(id, false)) {
  if (m_block && m_block->page.is_freed()) TriedPage().swap(*this);
}

TriedPage::~TriedPage() {
  if (m_block) release(m_block);
}

uint32_t TriedPage::level() const { return btr_page_get_level(frame()); }

void TriedPage::touch() const { upstream::note_use(m_block->page); }

void TriedPage::keep() const {
  buf_page_t &page = m_block->page;
  if (upstream::is_old(page) && upstream::was_used(page) && upstream::making_young_pays())
    upstream::make_young(page);
}

const rec_t *search_page(buf_block_t &block, const dict_index_t &index,
                         const dtuple_t &key, page_cur_mode_t mode) {
  page_cur_t cursor{};
  cursor.index = const_cast<dict_index_t *>(&index);
  cursor.block = &block;
  upstream::MatchedFields up_match = 0;
  upstream::MatchedFields low_match = 0;
  const bool damaged =
      page_cur_search_with_match(&key, mode, &up_match, &low_match, &cursor, nullptr);
  return damaged ? nullptr : cursor.rec;
}

const rec_t *adjacent_user_record(const rec_t *rec, bool forward) {
  if (forward ? page_rec_is_supremum(rec) : page_rec_is_infimum(rec)) return nullptr;
  const rec_t *next =
      forward ? page_rec_get_next_const(rec) : page_rec_get_prev_const(rec);
  return next && page_rec_is_user_rec(next) ? next : nullptr;
}

}  // namespace outrider
