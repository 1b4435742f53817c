// SPDX-License-Identifier: GPL-2.0-only
/* The name of an XA transaction: as a logged statement spells it, X'6162',X'',1, and in
the form of EventGroup::xid. */
#pragma once

#include <string>

namespace outrider {
namespace gtid {

/** Throws Damaged. Spaces may follow. */
std::string parse_xid(const std::string &text);
std::string xid_text(const std::string &xid);

}  // namespace gtid
}  // namespace outrider
