// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "optimizer_switch.h"

#include <sstream>

namespace outrider {
namespace mysql5 {

namespace {

bool is_only_mysqls(const std::string &setting) {
  for (const std::string flag :
       {"batched_key_access", "block_nested_loop", "condition_fanout_filter",
        "duplicateweedout", "prefer_ordering_index",
        "subquery_materialization_cost_based", "use_index_extensions"})
    for (const char *value : {"=on", "=off", "=default"})
      if (!strcasecmp(setting.c_str(), (flag + value).c_str())) return true;
  return false;
}

}  // namespace

String *without_mysqls_flags(THD *thd, const char *variable, String *given,
                             String *buffer) {
  if (!is_57() || strcmp(variable, "optimizer_switch") != 0) return given;
  std::istringstream settings(std::string(given->ptr(), given->length()));
  std::string kept;
  bool has_dropped = false;
  for (std::string setting; std::getline(settings, setting, ',');) {
    if (is_only_mysqls(setting)) {
      has_dropped = true;
      push_warning_printf(thd, Sql_condition::WARN_LEVEL_NOTE, ER_UNKNOWN_OPTION,
                          "optimizer_switch: %s has no effect on this server",
                          setting.c_str());
    } else {
      kept += (kept.empty() ? "" : ",") + setting;
    }
  }
  return has_dropped && !buffer->copy(kept.data(), kept.size(), given->charset()) ? buffer
                                                                                  : given;
}

}  // namespace mysql5
}  // namespace outrider
