// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "univ.i"
#include <sql_class.h>

#include "dict0dict.h"
#include "row0mysql.h"
#include "trx0trx.h"
#include "ha_innodb.h"

namespace outrider {
namespace prefetch {

/** Our view of an ha_innobase, which names this class its friend. */
class Handle {
 public:
  explicit Handle(handler &file) : m_file(static_cast<ha_innobase &>(file)) {}

  row_prebuilt_t &prebuilt() const { return *m_file.m_prebuilt; }
  CursorHooks &hooks() const { return prebuilt().prefetch; }
  Streams *streams() const { return hooks().streams(prebuilt()); }

  /** @return nullptr if this transaction cannot read the index */
  dict_index_t *usable_index(unsigned keyno) const;

 private:
  ha_innobase &m_file;
};

}  // namespace prefetch
}  // namespace outrider
