// SPDX-License-Identifier: GPL-2.0-only
// It comes first, because it adds the kinds of counter that a session has.
#include "sql_plugin.h"
#include "sql_class.h"
#include "my_md5.h"
#include "sql_show.h"

#include "variables.h"

#include "mysql5/gtid/format/set.h"
#include "mysql5/gtid/variables.h"
#include "mysql5/series.h"
#include "mysql5/start/directory.h"
#include "session_number.h"

namespace outrider {
namespace mysql5 {

namespace {

const char *cipher_names[] = {
    "aes-128-ecb",  "aes-192-ecb",  "aes-256-ecb",    "aes-128-cbc",    "aes-192-cbc",
    "aes-256-cbc",  "aes-128-cfb1", "aes-192-cfb1",   "aes-256-cfb1",   "aes-128-cfb8",
    "aes-192-cfb8", "aes-256-cfb8", "aes-128-cfb128", "aes-192-cfb128", "aes-256-cfb128",
    "aes-128-ofb",  "aes-192-ofb",  "aes-256-ofb",    nullptr};

SessionNumber *cipher, *range_memory;

/** Without GTIDs. It stays the same from start to start. It is not MySQL's own, because
MySQL refuses to follow a server that has its UUID, as one that started on a copy of its
directory would. */
void make_uuid(const Directory &directory, const Arguments &arguments) {
  char host[HOSTNAME_LENGTH + 1] = "";
  gethostname(host, HOSTNAME_LENGTH);
  const std::string seed = host + directory.path + '\n' + arguments.value("server-id");
  gtid::Uuid digest;
  compute_md5_hash(digest.data(), seed.data(), seed.size());
  gtid::show_uuid(gtid::text_of(digest));
}

SHOW_VAR counted_in(const char *name, size_t offset, enum_mysql_show_type type) noexcept {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {name, reinterpret_cast<char *>(offset), type};
}

// InnoDB no longer counts rows. These are the server's counts, without temporary results.
SHOW_VAR row_counters[] = {
    counted_in("Innodb_rows_deleted", offsetof(STATUS_VAR, ha_delete_count),
               SHOW_LONG_STATUS),
    counted_in("Innodb_rows_inserted", offsetof(STATUS_VAR, ha_write_count),
               SHOW_LONG_STATUS),
    counted_in("Innodb_rows_read", offsetof(STATUS_VAR, rows_read), SHOW_LONGLONG_STATUS),
    counted_in("Innodb_rows_updated", offsetof(STATUS_VAR, ha_update_count),
               SHOW_LONG_STATUS),
    {nullptr, nullptr, SHOW_UNDEF}};

}  // namespace

void add_variables(const Directory &directory, const Arguments &arguments) {
  make_uuid(directory, arguments);
  if (kIs10) {
    static TYPELIB ciphers;
    ciphers.count = array_elements(cipher_names) - 1;
    ciphers.type_names = cipher_names;
    static SessionNumber mode("block_encryption_mode", "The cipher of AES_ENCRYPT", 0,
                              &ciphers);
    cipher = &mode;
  }
  static SessionNumber memory("range_optimizer_max_mem_size",
                              "Has no effect. See optimizer_max_sel_args", 8 << 20,
                              nullptr);
  range_memory = &memory;
  gtid::add_variables();
  add_constant("show_compatibility_56", "The tables of both schemas are there", "OFF");
}

void complete_variables() {
  if (cipher) cipher->make_room_in_sessions();
  range_memory->make_room_in_sessions();
  add_status_vars(row_counters);
  gtid::add_counters();
}

const char *block_encryption_mode(THD *thd) { return cipher_names[cipher->value(thd)]; }

}  // namespace mysql5
}  // namespace outrider
