// SPDX-License-Identifier: GPL-2.0-only
/* Stock does not open a table with a stored column over DATE_FORMAT(a, b) or the like. So
the .frm file has the expression with the settings spelled out, followed by a comment that
holds "outrider 1 " and the real expression in hexadecimal. The 1 is the format's version.
Includes no server header. */
#pragma once

#include <string>

namespace outrider {
namespace mysql5 {

struct SpelledSettings {
  std::string time_zone, locale, week_format;
};

/** @param function its name, followed by "()" */
bool reads_only_settings(const std::string &function);

/** @param expression as the server prints it */
std::string stock_text(const std::string &expression, const SpelledSettings &settings);

/** A text with no such comment stays as it is. */
std::string own_text(const std::string &stored);

}  // namespace mysql5
}  // namespace outrider
