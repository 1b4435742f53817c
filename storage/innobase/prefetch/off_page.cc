// SPDX-License-Identifier: GPL-2.0-only
#include "off_page.h"

#include "btr0cur.h"
#include "row0mysql.h"
#include "row0row.h"
#include "trx0sys.h"
#include "trx0undo.h"

#include "undo_record.h"

namespace outrider {
namespace prefetch {

namespace {

/** A page of a long value begins with its length there, and the next page's number. */
constexpr size_t kNextPageOffset = FIL_PAGE_DATA + 4;

}  // namespace

bool OffPageReads::is_visible(trx_id_t writer) const {
  const trx_t &trx = *m_prebuilt.trx;
  return m_prebuilt.select_lock_type != LOCK_NONE ||
         trx.isolation_level == TRX_ISO_READ_UNCOMMITTED || !trx.read_view.is_open() ||
         trx.read_view.changes_visible(writer);
}

roll_ptr_t OffPageReads::older_version(const Record &row) const {
  if (is_visible(row_get_rec_trx_id(row.rec, &row.index, row.offsets()))) return 0;
  const roll_ptr_t version = row_get_rec_roll_ptr(row.rec, &row.index, row.offsets());
  return trx_undo_roll_ptr_is_insert(version) ? 0 : version;
}

/** Gives the reference of each value that the reader will copy, and the record owns. */
template <class Visit>
void OffPageReads::for_each_long_value(const Record &row, Visit visit) const {
  if (row.is_deleted() || !rec_offs_any_extern(row.offsets())) return;
  for (size_t i = 0; i < m_prebuilt.n_template; i++) {
    const mysql_row_templ_t &column = m_prebuilt.mysql_template[i];
    const size_t position = column.clust_rec_field_no;
    if (column.is_virtual || position >= rec_offs_n_fields(row.offsets()) ||
        !rec_offs_nth_extern(row.offsets(), position))
      continue;
    ulint length = 0;
    const byte *data = rec_get_nth_field(row.rec, row.offsets(), position, &length);
    if (length < BTR_EXTERN_FIELD_REF_SIZE) continue;
    const byte *reference = data + length - BTR_EXTERN_FIELD_REF_SIZE;
    // The length is 0 before the value is written, and while it is being freed.
    if (!(reference[BTR_EXTERN_LEN] & BTR_EXTERN_OWNER_FLAG) &&
        mach_read_from_4(reference + BTR_EXTERN_LEN + 4))
      visit(reference);
  }
}

bool OffPageReads::on_row(const Record &row, const Values &, const Place &place) {
  bool has_chain = older_version(row) != 0;
  if (!has_chain) for_each_long_value(row, [&](const byte *) { has_chain = true; });
  if (!has_chain) return false;
  Lookup lookup = Lookup::at(row.index, Key::from_record(row.rec, row.index));
  lookup.place = place;
  m_rows.push(std::move(lookup));
  return true;
}

void OffPageReads::advance() {
  m_rows.follow();
  m_rows.pay();
}

bool OffPageReads::on_record(const Lookup &, uint64_t, const Record &row) {
  bool lacks_page = false;
  if (const roll_ptr_t version = older_version(row))
    lacks_page = follow_versions(version);
  for_each_long_value(row, [&](const byte *reference) {
    lacks_page |= follow_value(*row.index.table->space, reference);
  });
  return lacks_page;
}

/** The open snapshot keeps purge from every version that it cannot see, and the leaf's
latch keeps a rollback from the newest. */
bool OffPageReads::follow_versions(roll_ptr_t version) {
  for (size_t left = kMostPages; left; left--) {
    bool is_insert = false;
    ulint segment = 0;
    uint32_t page_no = 0;
    uint16_t offset = 0;
    trx_undo_decode_roll_ptr(version, &is_insert, &segment, &page_no, &offset);
    fil_space_t *space = trx_sys.rseg_array[segment].space;
    if (is_insert || !space || page_no >= space->free_limit) break;
    if (!m_rows.need_page(*space, page_no)) return true;
    const TriedPage page(page_id_t{space->id, page_no});
    if (!page || !UndoRecord::may_start_at(page.frame(), offset)) break;
    const UndoRecord record(page.frame() + offset);
    if (!record.has_older_version() || is_visible(record.older_writer)) break;
    version = record.older_version;
  }
  return false;
}

bool OffPageReads::follow_value(fil_space_t &space, const byte *reference) {
  uint32_t page_no = mach_read_from_4(reference + BTR_EXTERN_PAGE_NO);
  for (size_t left = kMostPages; left && page_no && page_no < space.free_limit; left--) {
    if (!m_rows.need_page(space, page_no)) return true;
    // This fails in a compressed table, so only the first page is requested there.
    const TriedPage page(page_id_t{space.id, page_no});
    if (!page || fil_page_get_type(page.frame()) != FIL_PAGE_TYPE_BLOB) break;
    page_no = mach_read_from_4(page.frame() + kNextPageOffset);
  }
  return false;
}

}  // namespace prefetch
}  // namespace outrider
