// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "names.h"

#include <map>
#include <string>

#include "version.h"

namespace outrider {
namespace mysql5 {

namespace {

const char kLong[] = "utf8mb3", kShort[] = "utf8";

bool is_long(const char *name) { return name && !strncmp(name, kLong, strlen(kLong)); }

std::map<std::string, std::string> short_names() {
  std::map<std::string, std::string> names = {{kLong, kShort}};
  for (CHARSET_INFO *collation : all_charsets)
    if (const char *name = collation ? collation->coll_name.str : nullptr)
      if (is_long(name)) names[name] = kShort + std::string(name + strlen(kLong));
  return names;
}

}  // namespace

const char *shown_name(const char *name) {
  if (!shows_57 || !is_long(name)) return name;
  // Otherwise the short name would be read back as utf8mb4.
  const THD *thd = current_thd;
  if (!thd || !(thd->variables.old_behavior & OLD_MODE_UTF8_IS_UTF8MB3)) return name;
  static const auto *const names = new auto(short_names());
  const auto found = names->find(name);
  return found == names->end() ? name : found->second.c_str();
}

LEX_CSTRING shown_name(const LEX_CSTRING &name) {
  const char *shown = shown_name(name.str);
  return shown == name.str ? name : LEX_CSTRING{shown, strlen(shown)};
}

void send_name(Protocol *protocol, const LEX_CSTRING &name) {
  const LEX_CSTRING shown = shown_name(name);
  protocol->store(&shown, system_charset_info);
}

bool shows_collation(CHARSET_INFO *collation) {
  return Charset(collation).can_have_collate_clause() &&
         !(shows_57 && collation->state & MY_CS_PRIMARY);
}

}  // namespace mysql5
}  // namespace outrider
