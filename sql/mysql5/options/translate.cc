// SPDX-License-Identifier: GPL-2.0-only
#include "translate.h"

#include <cstdlib>
#include <cstring>
#include <map>

#include "../series.h"
#include "gtids.h"
#include "rules.h"

namespace outrider {
namespace mysql5 {

namespace {

/** Some names begin with skip- or disable- themselves. */
Option as_ruled(const Option &option) {
  return rule_for(option.name) ? option : option.without_prefix();
}

/** MySQL had several redo logs of the given size. */
void join_redo_logs(Arguments *arguments) {
  const std::string size = arguments->value("innodb-log-file-size");
  char *unit;
  const unsigned long long each = strtoull(size.c_str(), &unit, 10);
  const unsigned long long files =
      strtoull(arguments->value("innodb-log-files-in-group", "2").c_str(), nullptr, 10);
  if (each && files && files <= 100 && each <= ~0ULL / files)
    arguments->add_overrides(
        {"innodb-log-file-size=" + std::to_string(each * files) + unit});
}

}  // namespace

Translation translate(Arguments *arguments) {
  for (Option &option : arguments->options)
    if (option.name == "set-variable") option = Arguments::made_from(option.value);
  join_redo_logs(arguments);

  std::map<std::string, const Option *> last;
  for (const Option &option : arguments->options) last[as_ruled(option).name] = &option;

  Translation result;
  read_gtid_options(*arguments, &result);
  std::vector<Option> translated;
  for (const Option &given : arguments->options) {
    const Option option = as_ruled(given);
    const Rule *rule = rule_for(option.name);
    if (!rule) {
      translated.push_back(given);
    } else if (rule->accumulates() || last[option.name] == &given) {
      const Verdict verdict = rule->decide(option, *rule);
      for (const std::string &setting : verdict.replacements)
        translated.push_back(Arguments::made_from(setting));
      const bool is_secret = strstr(rule->name, "master-password");
      const std::string shown =
          "option " + option.name +
          (option.has_value && !is_secret ? '=' + option.value : "");
      if (!verdict.warning.empty())
        result.warnings.push_back("Ignoring " + shown + ": " + verdict.warning);
      if (!verdict.refusal.empty())
        result.refusals.push_back(shown + ": " + verdict.refusal);
      result.options_changed++;
    }
  }
  arguments->options = translated;
  arguments->add_defaults(defaults_of_57());
  if (!kIs10) arguments->add_defaults(former_defaults());
  return result;
}

}  // namespace mysql5
}  // namespace outrider
