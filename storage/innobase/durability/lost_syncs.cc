// SPDX-License-Identifier: GPL-2.0-only
#include "lost_syncs.h"

#include "log0recv.h"
#include "page0page.h"

namespace outrider {
namespace durability {

void open_files_by_doublewrite_copy(lsn_t from, lsn_t to) {
  for (const byte *page : recv_sys.dblwr.pages) {
    const lsn_t lsn = mach_read_from_8(page + FIL_PAGE_LSN);
    const uint32_t space_id = page_get_space_id(page);
    // These arguments change neither the size nor the flags.
    if (!page_get_page_no(page) && lsn >= from && lsn <= to &&
        space_id < SRV_SPACE_ID_UPPER_BOUND)
      fil_space_set_recv_size_and_flags(space_id, 0, FSP_FLAGS_FCRC32_MASK_MARKER);
  }
}

}  // namespace durability
}  // namespace outrider
