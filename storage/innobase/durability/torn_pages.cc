// SPDX-License-Identifier: GPL-2.0-only
#include "univ.i"
#include "buf0buf.h"
#include "fil0crypt.h"
#include "fil0pagecompress.h"
#include "log0recv.h"
#include "page0page.h"

#include "log.h"

#include "torn_pages.h"

#include <memory>
#include <vector>

namespace outrider {
namespace durability {

namespace {

class Restorer {
 public:
  /** Whether the copy is whole, and decodes to a page of this tablespace. */
  bool belongs_to(const fil_space_t &space, const byte *copy) {
    const bool is_encrypted = mach_read_from_4(copy + FIL_PAGE_FCRC32_KEY_VERSION);
    if ((is_encrypted ? !space.crypt_data : !space.is_compressed()) ||
        buf_page_is_corrupted(true, copy, space.flags))
      return false;
    memcpy(page(), copy, srv_page_size);
    return (!is_encrypted || fil_space_decrypt(&space, scratch(), page())) &&
           (!space.is_compressed() ||
            fil_page_decompress(scratch(), page(), space.flags)) &&
           page_get_space_id(page()) == space.id;
  }

  void restore_if_torn(fil_space_t &space, const byte *copy) {
    const uint32_t number = page_get_page_no(copy);
    const os_offset_t offset = os_offset_t{number} * srv_page_size;
    memset(page(), 0, srv_page_size);
    // A failed read, or else the write, takes this reference over.
    space.reacquire();
    const IORequest read(IORequest::DBLWR_RECOVER);
    if (space.io(read, offset, srv_page_size, page()).err != DB_SUCCESS) return;
    if (!buf_page_is_corrupted(true, page(), space.flags)) {
      space.release();
      return;
    }
    const fil_io_t write =
        space.io(IORequestWrite, offset, srv_page_size, const_cast<byte *>(copy));
    if (write.err == DB_SUCCESS)
      sql_print_information(
          "InnoDB: Recovered page [page id: space=%u, page number=%u] to '%s' from the "
          "doublewrite buffer.",
          unsigned(space.id), number, write.node->name);
  }

 private:
  byte *page() { return m_buffers.get(); }
  byte *scratch() { return page() + srv_page_size; }

  const std::unique_ptr<byte, void (*)(void *)> m_buffers{
      static_cast<byte *>(aligned_malloc(2 * srv_page_size, srv_page_size)),
      aligned_free};
};

std::vector<uint32_t> space_ids() {
  std::vector<uint32_t> ids;
  mysql_mutex_lock(&fil_system.mutex);
  for (const fil_space_t &space : fil_system.space_list)
    ids.push_back(uint32_t(space.id));
  mysql_mutex_unlock(&fil_system.mutex);
  return ids;
}

}  // namespace

void restore_scrambled_pages() {
  if (recv_sys.dblwr.pages.empty()) return;
  Restorer restorer;
  for (const uint32_t id : space_ids()) {
    fil_space_t *space = fil_space_t::get(id);
    if (!space) continue;
    const uint32_t pages = space->get_size();
    // Any copy will do: none is older than the checkpoint, so redo brings it up to date.
    for (const byte *copy : recv_sys.dblwr.pages)
      if (space->full_crc32() && page_get_page_no(copy) < pages &&
          restorer.belongs_to(*space, copy))
        restorer.restore_if_torn(*space, copy);
    space->release();
  }
}

}  // namespace durability
}  // namespace outrider
