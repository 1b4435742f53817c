// SPDX-License-Identifier: GPL-2.0-only
#include "gtids.h"

#include "../gtid/mode.h"

namespace outrider {
namespace mysql5 {

namespace {

gtid::Enforcement enforcement_in(const Arguments &arguments) {
  const Option *option = arguments.find("enforce-gtid-consistency");
  if (!option || !option->without_prefix().is_on()) return gtid::Enforcement::kOff;
  return option->is_one_of("WARN|2") ? gtid::Enforcement::kWarn : gtid::Enforcement::kOn;
}

}  // namespace

void read_gtid_options(const Arguments &arguments, Translation *result) {
  gtid::Settings &settings = gtid::settings;
  const Option *mode = arguments.find("gtid-mode");
  settings.wants_gtids = mode && mode->is_one_of("ON|3");
  settings.enforcement =
      settings.wants_gtids ? gtid::Enforcement::kOn : enforcement_in(arguments);
  settings.keeps_safe_position =
      !arguments.find("slave-safe-position") || arguments.is_on("slave-safe-position");
  if (!settings.wants_gtids) return;

  const auto refuse = [&](const std::string &reason) {
    result->refusals.push_back("option gtid-mode=ON: " + reason);
  };
  for (const char *name : {"log-bin", "log-slave-updates"})
    if (!arguments.is_on(name))
      refuse(std::string("the binary log is what keeps the GTIDs here, so add ") + name);
  for (const char *name :
       {"binlog-alter-two-phase", "gtid-strict-mode", "log-bin-compress", "wsrep-on"})
    if (arguments.is_on(name)) refuse(std::string("it cannot go with ") + name);
  for (const char *name : {"binlog-error-action", "binlogging-impossible-mode"}) {
    const Option *action = arguments.find(name);
    if (action && action->is_one_of("IGNORE_ERROR|0"))
      refuse("GTIDs would be lost with the log, so set binlog-error-action=ABORT_SERVER");
  }
}

}  // namespace mysql5
}  // namespace outrider
