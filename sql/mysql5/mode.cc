// SPDX-License-Identifier: GPL-2.0-only
#include "show_value.h"

#include "mode.h"

namespace outrider {
namespace mysql5 {

READ_ONLY_SYSVAR unsigned long compat = kAuto;
bool reads_old_tables;
Counters counters;

template <std::atomic<size_t> Counters::*counter>
static size_t count() {
  return counters.*counter;
}

st_mysql_show_var status_variables[] = {
    show_value<count<&Counters::json_values_converted>>("json_values_converted"),
    show_value<count<&Counters::options_translated>>("options_translated"),
    show_value<count<&Counters::selects_timed_out>>("selects_timed_out"),
    {nullptr, nullptr, SHOW_UNDEF}};

}  // namespace mysql5
}  // namespace outrider
