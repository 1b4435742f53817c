// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "error_numbers.h"

#include "mysql5/gtid/mode.h"
#include "mysql5/mode.h"

namespace outrider {
namespace mysql5 {

namespace {

constexpr auto kAnyCommand = SQLCOM_END;
constexpr unsigned kInvalidGisData = 3037;

struct Rule {
  unsigned ours;
  /** Where one number of ours stands for several, a part of the message tells which. */
  const char *words;
  unsigned theirs;
  enum_sql_command command;
};

constexpr unsigned kBadType = ER_ILLEGAL_PARAMETER_DATA_TYPE_FOR_OPERATION,
                   kBadTypes = ER_ILLEGAL_PARAMETER_DATA_TYPES2_FOR_OPERATION,
                   kBadFunction = ER_GENERATED_COLUMN_FUNCTION_IS_NOT_ALLOWED;

/** The first that fits counts. */
const Rule kRules[] = {
    {ER_IT_IS_A_VIEW, "", ER_BAD_TABLE_ERROR, SQLCOM_DROP_TABLE},
    {ER_ROW_IS_REFERENCED_2, "", ER_ROW_IS_REFERENCED, SQLCOM_DROP_TABLE},
    {ER_ROW_IS_REFERENCED_2, "", ER_ROW_IS_REFERENCED, SQLCOM_DROP_DB},
    {ER_NO_SUCH_TABLE, "", ER_FILE_NOT_FOUND, SQLCOM_RENAME_TABLE},
    {ER_CANT_CREATE_TABLE, ": 150 \"", ER_CANNOT_ADD_FOREIGN, kAnyCommand},
    {ER_CANT_CREATE_TABLE, ": 121 \"", ER_DUP_KEY, kAnyCommand},
    {ER_CANT_CREATE_TABLE, ": 140 \"", ER_ILLEGAL_HA, SQLCOM_CREATE_TABLE},
    {ER_WRONG_ARGUMENTS, "SPATIAL INDEX", ER_SPATIAL_MUST_HAVE_GEOM_COL, kAnyCommand},
    {ER_QUERY_CACHE_IS_GLOBALY_DISABLED, "", ER_QUERY_CACHE_DISABLED, kAnyCommand},
    {ER_SUBQUERIES_NOT_SUPPORTED, "", ER_NOT_SUPPORTED_YET, kAnyCommand},
    {ER_REFERENCED_TRG_DOES_NOT_EXIST, "", 3011, kAnyCommand},
    {ER_ACCOUNT_HAS_BEEN_LOCKED, "", 3118, kAnyCommand},

    {kBadType, " row ", ER_OPERAND_COLUMNS, kAnyCommand},
    {kBadType, "geojson'", 3064, kAnyCommand},
    {kBadType, "'st_", kInvalidGisData, kAnyCommand},
    {kBadType, "'mbr", kInvalidGisData, kAnyCommand},
    {kBadType, "'multi", ER_ILLEGAL_VALUE_FOR_TYPE, kAnyCommand},
    {kBadType, "'geometrycollection'", ER_ILLEGAL_VALUE_FOR_TYPE, kAnyCommand},
    {kBadType, "'linestring'", ER_ILLEGAL_VALUE_FOR_TYPE, kAnyCommand},
    {kBadType, "'polygon'", ER_ILLEGAL_VALUE_FOR_TYPE, kAnyCommand},
    {kBadType, "", ER_WRONG_ARGUMENTS, kAnyCommand},
    {kBadTypes, " row ", ER_OPERAND_COLUMNS, kAnyCommand},
    {kBadTypes, " 'row' ", ER_OPERAND_COLUMNS, kAnyCommand},
    {kBadTypes, " as 'geometry' ", ER_CANT_CREATE_GEOMETRY_OBJECT, kAnyCommand},
    {kBadTypes, " as 'point' ", ER_CANT_CREATE_GEOMETRY_OBJECT, kAnyCommand},
    {kBadTypes, "", ER_WRONG_ARGUMENTS, kAnyCommand},

    {kBadFunction, "'AUTO_INCREMENT'", 3109, kAnyCommand},
    {kBadFunction, " GENERATED ALWAYS ", 3102, kAnyCommand},
    {ER_WRONG_FK_OPTION_FOR_GENERATED_COLUMN, "", 3104, kAnyCommand},
    {ER_WARNING_NON_DEFAULT_VALUE_FOR_GENERATED_COLUMN, "", 3105, kAnyCommand},
    {ER_UNSUPPORTED_ACTION_ON_GENERATED_COLUMN, "", 3106, kAnyCommand},
    {ER_UNSUPPORTED_ENGINE_FOR_GENERATED_COLUMNS, "", 3106, kAnyCommand},
    {ER_EXPRESSION_REFERS_TO_UNINIT_FIELD, "", 3107, kAnyCommand},
};

/** A statement that is partly done is logged with its error, and a replica must get the
same one. Without MySQL's GTIDs, that replica may be stock MariaDB. */
bool logs_for_mariadb() { return mysql_bin_log.is_open() && !gtid::is_on(); }

bool names_an_aggregate(const char *message) {
  for (const char *name :
       {"'avg(", "'bit_and(", "'bit_or(", "'bit_xor(", "'count(", "'group_concat(",
        "'max(", "'min(", "'std", "'sum(", "'var_", "'variance("})
    if (strstr(message, name)) return true;
  return false;
}

unsigned number_in_57(unsigned number, const char *message, enum_sql_command command) {
  if (number == kBadFunction && names_an_aggregate(message))
    return ER_INVALID_GROUP_FUNC_USE;
  for (const Rule &rule : kRules)
    if (rule.ours == number && (rule.command == kAnyCommand || rule.command == command) &&
        strstr(message, rule.words))
      return rule.theirs;
  return number;
}

}  // namespace

void renumber(const THD *thd, const char *message, unsigned *number,
              const char **sqlstate) {
  if (!is_57()) return;
  const enum_sql_command command = thd->lex ? thd->lex->sql_command : kAnyCommand;
  if (command == SQLCOM_SIGNAL || command == SQLCOM_RESIGNAL) return;
  const unsigned theirs = number_in_57(*number, message, command);
  if (theirs == *number ||
      (thd->transaction->stmt.modified_non_trans_table && logs_for_mariadb()))
    return;
  *number = theirs;
  *sqlstate = theirs == kInvalidGisData ? "22023"
              : theirs < 3000           ? mysql_errno_to_sqlstate(theirs)
                                        : "HY000";
}

bool report_missing_views(const char *names, bool is_table, bool is_error,
                          bool has_dropped_some) {
  if (!is_57() || (is_error && has_dropped_some && logs_for_mariadb())) return false;
  if (is_table && is_error)
    my_printf_error(ER_WRONG_OBJECT, "'%s' is not VIEW", MYF(0), names);
  else
    my_error(ER_BAD_TABLE_ERROR, MYF(is_error ? 0 : ME_NOTE), names);
  return true;
}

bool are_both_missing_views(int one, int other) {
  const auto is_such = [](int error) {
    return error == ER_UNKNOWN_VIEW || error == ER_BAD_TABLE_ERROR ||
           error == ER_WRONG_OBJECT;
  };
  return accepts_syntax() && is_such(one) && is_such(other);
}

}  // namespace mysql5
}  // namespace outrider
