// SPDX-License-Identifier: GPL-2.0-only
#pragma once

namespace outrider {
namespace durability {

/** Writes the doublewrite copies of torn pages that are encrypted or compressed back to
their files. Such a copy hides its tablespace, so upstream only uses it in memory, once
the page is read. The file then stays torn while the copy is overwritten.
Call when only those copies are left, before the files are synced or any page is written.
*/
void restore_scrambled_pages();

}  // namespace durability
}  // namespace outrider
