// SPDX-License-Identifier: GPL-2.0-only
#pragma once

struct fts_result_t;
struct row_prebuilt_t;

namespace outrider {
namespace prefetch {

/** A full-text search is about to fetch the row of its current document. The others
follow in the order of their rank. */
void before_document(row_prebuilt_t &prebuilt, const fts_result_t &result);

}  // namespace prefetch
}  // namespace outrider
