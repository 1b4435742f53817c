// SPDX-License-Identifier: GPL-2.0-only
#include "rules.h"

#include <strings.h>

#include <cstring>

#include "../series.h"

namespace outrider {
namespace mysql5 {

namespace {

const char kOff[] = "0|OFF|FALSE";

bool is_listed(const std::string &word, const char *list) {
  Option option;
  option.value = word;
  return option.is_one_of(list);
}

std::string with_value(const std::string &name, const Option &option) {
  return option.has_value ? name + '=' + option.value : name;
}

Verdict becomes(const std::string &setting) { return {{setting}, "", ""}; }
Verdict kept(const Option &option) { return becomes(with_value(option.name, option)); }

/** We always behave so. */
Verdict implied(const Option &, const Rule &) { return {}; }
Verdict ignored(const Option &, const Rule &rule) { return {{}, rule.detail, ""}; }
Verdict refused(const Option &, const Rule &rule) { return {{}, "", rule.detail}; }

Verdict unchanged(const Option &option, const Rule &) { return kept(option); }

Verdict renamed(const Option &option, const Rule &rule) {
  return becomes(with_value(rule.detail, option));
}

Verdict replaced(const Option &option, const Rule &rule) {
  return option.is_on() ? becomes(rule.detail) : Verdict();
}

/** The detail lists the values that ask for what we do anyway. */
Verdict only_at(const Option &option, const Rule &rule) {
  if (option.has_value && option.is_one_of(rule.detail)) return {};
  return {{}, "", rule.reason};
}

Verdict switch_or(const Option &option, const Rule &rule) {
  if (!option.has_value || option.is_one_of("0|OFF|FALSE|1|ON|TRUE")) return {};
  return only_at(option, rule);
}

/** log and log-slow-queries: a switch with an optional file. */
Verdict query_log(const Option &option, const Rule &rule) {
  const std::string name = rule.detail;
  if (!option.is_on()) return becomes(name + "=0");
  if (option.is_one_of("|1|ON")) return becomes(name + "=1");
  return {{name + "=1", name + "-file=" + option.value}, "", ""};
}

Verdict verbosity(const Option &option, const Rule &) {
  return becomes(option.value == "1"   ? "log-warnings=0"
                 : option.value == "2" ? "log-warnings=1"
                                       : "log-warnings=2");
}

Verdict timestamps(const Option &option, const Rule &) {
  return {{}, option.is_one_of("SYSTEM") ? "" : "logs use the system's time zone", ""};
}

Verdict gone_in_11(const Option &option, const Rule &rule) {
  return kIs10 ? kept(option) : ignored(option, rule);
}

Verdict old_alter_table(const Option &option, const Rule &) {
  if (!kIs10) return {{}, option.is_on() ? "write ALGORITHM=COPY instead" : "", ""};
  return becomes(option.is_on() ? "alter-algorithm=COPY" : "alter-algorithm=DEFAULT");
}

/** Later series make it an enumeration, which knows no TRUE or FALSE. */
Verdict doublewrite(const Option &option, const Rule &) {
  if (!option.is_one_of("TRUE|FALSE")) return kept(option);
  return becomes(option.name + (option.is_on() ? "=1" : "=0"));
}

Verdict innodb(const Option &option, const Rule &rule) {
  return option.is_one_of(kOff) ? ignored(option, rule) : kept(option);
}

Verdict checksums(const Option &option, const Rule &) {
  if (!option.is_one_of("innodb|none|strict_innodb|strict_none")) return kept(option);
  return {{"innodb-checksum-algorithm=crc32"}, "pages are written with crc32", ""};
}

/** Leaves the flags that the detail lists out of a list of flag=value. */
Verdict without_flags(const Option &option, const Rule &rule) {
  std::string rest, dropped;
  for (const std::string &flag : split(option.value, ',')) {
    const std::string name = flag.substr(0, flag.find('='));
    const bool is_absent = is_listed(name, rule.detail) ||
                           (!kIs10 && is_listed(name, "engine_condition_pushdown"));
    std::string &list = is_absent ? dropped : rest;
    list += (list.empty() ? "" : ",") + flag;
  }
  Verdict verdict = rest.empty() ? Verdict() : becomes(option.name + '=' + rest);
  if (!dropped.empty()) verdict.warning = "there is no " + dropped;
  return verdict;
}

Verdict tls_versions(const Option &option, const Rule &) {
  std::string list;
  for (const std::string &version : split(option.value, ','))
    list +=
        (list.empty() ? "" : ",") + (is_listed(version, "TLSv1") ? "TLSv1.0" : version);
  return becomes("tls-version=" + list);
}

/** Any certificate turns TLS on. Stock does not start if it is asked for with none. */
Verdict tls(const Option &option, const Rule &) {
  return option.is_on() ? Verdict() : kept(option);
}

Verdict conversions(const Option &option, const Rule &) {
  if (!strcasestr(option.value.c_str(), "SIGNED")) return kept(option);
  return {{},
          "",
          "ALL_SIGNED and ALL_UNSIGNED do not exist; give both servers the same types"};
}

/** Stock reads a list with a word in it as far as that word. */
Verdict skipped_errors(const Option &option, const Rule &) {
  const std::string word = "ddl_exist_errors";
  std::string list = option.value;
  const char *found = strcasestr(list.c_str(), word.c_str());
  if (!found) return kept(option);
  list.replace(found - list.c_str(), word.size(),
               "1007,1008,1050,1051,1054,1060,1061,1068,1091,1146");
  return becomes(option.name + '=' + list);
}

Verdict instrument(const Option &option, const Rule &) {
  return option.value.empty() ? Verdict() : kept(option);
}

Verdict plugins(const Option &option, const Rule &) {
  if (!option.is_on()) return becomes("skip-" + option.name);
  const char *const kBuiltIn =
      "semisync_master|semisync_slave|auth_socket|ha_innodb_plugin";
  const char *const kAbsent =
      "validate_password|connection_control|keyring_file|keyring_encrypted_file|keyring_"
      "okv|"
      "keyring_aws|keyring_udf|audit_log|firewall|mysql_no_login|authentication_pam|"
      "authentication_ldap_simple|authentication_ldap_sasl|group_replication|mysqlx|"
      "rewriter|"
      "version_token|libmemcached|libpluginmecab|thread_pool";
  std::string rest, absent;
  for (const std::string &plugin : split(option.value, ';')) {
    std::string library = plugin.substr(plugin.find('=') + 1);
    library = library.substr(0, library.rfind(".so"));
    if (is_listed(library, kAbsent))
      absent += ' ' + library;
    else if (!is_listed(library, kBuiltIn))
      rest += (rest.empty() ? "" : ";") + plugin;
  }
  if (!absent.empty())
    return {{}, "", "these plugins of MySQL do not exist here:" + absent};
  if (!rest.empty()) return becomes(option.name + '=' + rest);
  return option.name == "plugin-load" ? becomes("skip-plugin-load") : Verdict();
}

const char kTuning[] = "it only tunes MySQL";
const char kObsolete[] = "it is obsolete";
const char kLogging[] = "it only changes what is logged";
const char kNoProxy[] =
    "it changes whose privileges a login gets, and does not exist here";
const char kNoKeyring[] = "there is no keyring; decrypt the tables on 5.7";

// Nothing about durability, security or replication may be `ignored`.
// clang-format off
const Rule kRules[] = {
  // Replication. gtids.cc reads what is said of GTIDs and of the safe position.
  {"binlog-group-commit-sync-delay", ignored, "it only tunes; see binlog_commit_wait_usec", nullptr},
  {"binlog-group-commit-sync-no-delay-count", ignored, "it only tunes; see binlog_commit_wait_count", nullptr},
  {"binlog-gtid-simple-recovery", implied, nullptr, nullptr},
  {"binlog-order-commits", implied, nullptr, nullptr},
  {"binlog-rows-query-log-events", renamed, "binlog-annotate-row-events", nullptr},
  {"binlog-transaction-dependency-history-size", ignored, kTuning, nullptr},
  {"binlog-transaction-dependency-tracking", ignored, kTuning, nullptr},
  {"binlogging-impossible-mode", renamed, "binlog-error-action", nullptr},
  {"enforce-gtid-consistency", switch_or, "WARN|2", "it is ON, OFF or WARN"},
  {"group-replication*", only_at, kOff, "there is no Group Replication; see Galera"},
  {"gtid-executed-compression-period", ignored, kTuning, nullptr},
  {"gtid-mode", only_at, "0|OFF|FALSE|3|ON", "it is ON or OFF here; finish the change of mode on MySQL"},
  {"innodb-replication-delay", only_at, "0", "it does not exist; see MASTER_DELAY"},
  {"log-bin-trust-routine-creators", renamed, "log-bin-trust-function-creators", nullptr},
  {"log-bin-use-v1-row-events", implied, nullptr, nullptr},
  {"log-builtin-as-identified-by-password", ignored, kLogging, nullptr},
  {"log-statements-unsafe-for-binlog", ignored, kLogging, nullptr},
  {"log-update", refused, "the update log does not exist; use log-bin", nullptr},
  {"master-connect-retry", refused, "use CHANGE MASTER TO", nullptr},
  {"master-host", refused, "use CHANGE MASTER TO", nullptr},
  {"master-info-repository", only_at, "FILE|TABLE", "it is FILE or TABLE"},
  {"master-password", refused, "use CHANGE MASTER TO", nullptr},
  {"master-port", refused, "use CHANGE MASTER TO", nullptr},
  {"master-ssl*", refused, "use CHANGE MASTER TO", nullptr},
  {"master-user", refused, "use CHANGE MASTER TO", nullptr},
  {"relay-log-info-repository", only_at, "FILE|TABLE", "it is FILE or TABLE"},
  {"rpl-recovery-rank", ignored, kObsolete, nullptr},
  {"rpl-semi-sync-master-wait-for-slave-count", only_at, "1", "a commit waits for one replica only"},
  {"server-id-bits", only_at, "32", "all 32 bits of a server id count"},
  {"session-track-gtids", only_at, kOff, "a session is not told its GTIDs; read gtid_executed"},
  {"simplified-binlog-gtid-recovery", implied, nullptr, nullptr},
  {"slave-parallel-type", ignored, "it only tunes; see slave_parallel_mode", nullptr},
  {"slave-preserve-commit-order", implied, nullptr, nullptr},
  {"slave-safe-position", switch_or, "ON", "it is ON or OFF"},
  {"slave-skip-errors", skipped_errors, nullptr, nullptr},
  {"slave-type-conversions", conversions, nullptr, nullptr},
  {"sql-bin-update-same", ignored, kObsolete, nullptr},
  {"transaction-write-set-extraction", only_at, kOff, "it serves Group Replication, which does not exist"},

  // Security
  {"audit-log*", only_at, kOff, "MySQL's audit plugin does not exist; see server_audit"},
  {"auto-generate-certs", only_at, kOff, "certificates are not generated; those in the data directory are used"},
  {"check-proxy-users", only_at, kOff, kNoProxy},
  {"connection-control*", only_at, kOff, "that plugin does not exist; see max_password_errors"},
  {"default-authentication-plugin", only_at, "mysql_native_password", "new accounts get mysql_native_password; use IDENTIFIED WITH"},
  {"disabled-storage-engines", only_at, "", "engines cannot be forbidden one by one; see enforce_storage_engine"},
  {"early-plugin-load", only_at, "", kNoKeyring},
  {"keyring*", refused, kNoKeyring, nullptr},
  {"log-syslog", only_at, kOff, "the server does not write to syslog; see mariadbd-safe --syslog"},
  {"log-syslog-*", ignored, "log-syslog is off", nullptr},
  {"mysql-native-password-proxy-users", only_at, kOff, kNoProxy},
  {"offline-mode", only_at, kOff, "it keeps clients out, and does not exist here"},
  {"parser-max-mem-size", only_at, "18446744073709551615", "it does not exist; see max_session_mem_used"},
  {"sha256-password-auto-generate-rsa-keys", implied, nullptr, nullptr},
  {"sha256-password-proxy-users", only_at, kOff, kNoProxy},
  {"sha256-password-public-key-path", implied, nullptr, nullptr},
  {"skip-symlink", replaced, "symbolic-links=0", nullptr},
  {"ssl", tls, nullptr, nullptr},
  {"tls-version", tls_versions, nullptr, nullptr},
  {"validate-password*", only_at, kOff, "that plugin does not exist; see simple_password_check"},

  // InnoDB and other engines
  {"daemon-memcached*", ignored, "the memcached plugin is not loaded", nullptr},
  {"default-table-type", renamed, "default-storage-engine", nullptr},
  {"delay-key-write-for-all-tables", replaced, "delay-key-write=ALL", nullptr},
  {"disable-partition-engine-check", ignored, kObsolete, nullptr},
  {"federated", replaced, "plugin-load-add=ha_federatedx", nullptr},
  {"ignore-builtin-innodb", ignored, "the built-in InnoDB is the newest", nullptr},
  {"innodb", innodb, "InnoDB is always on, as in MySQL 5.7", nullptr},
  {"innodb-additional-mem-pool-size", ignored, kObsolete, nullptr},
  {"innodb-api-*", ignored, "the memcached plugin is not loaded", nullptr},
  {"innodb-change-buffer-max-size", gone_in_11, "there is no change buffer", nullptr},
  {"innodb-checksum-algorithm", checksums, nullptr, nullptr},
  {"innodb-checksums", implied, nullptr, nullptr},
  {"innodb-doublewrite", doublewrite, nullptr, nullptr},
  {"innodb-file-format-check", ignored, kObsolete, nullptr},
  {"innodb-file-format-max", ignored, kObsolete, nullptr},
  {"innodb-file-io-threads", ignored, kObsolete, nullptr},
  {"innodb-locks-unsafe-for-binlog", only_at, kOff, "it does not exist; use transaction-isolation=READ-COMMITTED"},
  {"innodb-log-checksums", implied, nullptr, nullptr},
  // translate() makes the one redo log as large as all were.
  {"innodb-log-files-in-group", implied, nullptr, nullptr},
  {"innodb-mirrored-log-groups", ignored, kObsolete, nullptr},
  {"innodb-support-xa", implied, nullptr, nullptr},
  {"innodb-use-sys-malloc", implied, nullptr, nullptr},
  {"internal-tmp-disk-storage-engine", ignored, "internal temporary tables use Aria, in tmpdir", nullptr},
  {"myisam-max-extra-sort-file-size", ignored, kObsolete, nullptr},
  {"mysqlx*", ignored, "the X plugin is not loaded", nullptr},
  {"ndbcluster", only_at, kOff, "there is no NDB engine"},
  // A table that uses the parser is refused by itself.
  {"ngram", ignored, "there is no ngram parser", nullptr},
  {"ngram-token-size", ignored, "there is no ngram parser", nullptr},
  {"plugin-load", plugins, nullptr, nullptr},
  {"plugin-load-add", plugins, nullptr, nullptr},
  {"skip-locking", replaced, "skip-external-locking", nullptr},

  // The rest
  {"avoid-temporal-upgrade", ignored, kObsolete, nullptr},
  {"default-character-set", renamed, "character-set-server", nullptr},
  {"default-collation", renamed, "collation-server", nullptr},
  {"engine-condition-pushdown", ignored, kTuning, nullptr},
  {"log", query_log, "general-log", nullptr},
  {"log-error-verbosity", verbosity, nullptr, nullptr},
  {"log-long-format", ignored, kLogging, nullptr},
  {"log-slow-queries", query_log, "slow-query-log", nullptr},
  {"log-timestamps", timestamps, nullptr, nullptr},
  {"max-points-in-geometry", ignored, "there is no ST_Buffer_Strategy", nullptr},
  {"max-tmp-tables", gone_in_11, kObsolete, nullptr},
  // Later series would take it for new-mode. skip-new is not its negation.
  {"new", gone_in_11, kObsolete, nullptr},
  {"skip-new", unchanged, nullptr, nullptr},
  {"old-alter-table", old_alter_table, nullptr, nullptr},
  {"one-thread", replaced, "thread-handling=no-threads", nullptr},
  {"optimizer-switch", without_flags, "batched_key_access|block_nested_loop|condition_fanout_filter|duplicateweedout|prefer_ordering_index|subquery_materialization_cost_based|use_index_extensions", nullptr},
  {"optimizer-trace", without_flags, "one_line", nullptr},
  {"performance-schema-instrument", instrument, nullptr, nullptr},
  {"pstack", ignored, kObsolete, nullptr},
  {"record-buffer", renamed, "read-buffer-size", nullptr},
  {"safe-mode", ignored, kObsolete, nullptr},
  {"show-old-temporals", ignored, kObsolete, nullptr},
  {"table-cache", renamed, "table-open-cache", nullptr},
  {"table-lock-wait-timeout", ignored, kObsolete, nullptr},
  {"thread-priority", ignored, kObsolete, nullptr},
  {"warnings", renamed, "log-warnings", nullptr},
};
// clang-format on

}  // namespace

bool Rule::accumulates() const {
  return decide == plugins || decide == instrument || decide == without_flags;
}

const Rule *rule_for(const std::string &name) {
  for (const Rule &rule : kRules) {
    const size_t fixed = strcspn(rule.name, "*");
    if (rule.name[fixed] ? !name.compare(0, fixed, rule.name, fixed) : name == rule.name)
      return &rule;
  }
  return nullptr;
}

std::vector<std::string> defaults_of_57() {
  const std::string sql_mode =
      "ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,"
      "ERROR_FOR_DIVISION_BY_ZERO,NO_AUTO_CREATE_USER,NO_ENGINE_SUBSTITUTION";
  return {"sync-binlog=1", "binlog-format=ROW", "binlog-error-action=ABORT_SERVER",
          "binlog-annotate-row-events=0", "rpl-semi-sync-master-wait-point=AFTER_SYNC",
          "secure-file-priv=NULL", "explicit-defaults-for-timestamp=0",
          "disconnect-on-expired-password=1", "query-cache-type=0",
          "default-tmp-storage-engine=InnoDB", "lock-wait-timeout=31536000",
          "log-slow-admin-statements=0", "log-slow-slave-statements=0",
          "myisam-recover-options=OFF", "innodb-max-undo-log-size=1G",
          // A site with a small buffer pool lives on the operating system's cache.
          "innodb-flush-method=fsync", "sql-mode=" + sql_mode};
}

}  // namespace mysql5
}  // namespace outrider
