// SPDX-License-Identifier: GPL-2.0-only
// GTID_SUBSET, GTID_SUBTRACT and WAIT_FOR_EXECUTED_GTID_SET.
#include "mariadb.h"
#include "sql_class.h"
#include "item_create.h"

#include "hooks.h"
#include "ledger.h"
#include "mysql5/mode.h"

namespace outrider {
namespace gtid {

namespace {

/** @return false for NULL, or after an error */
bool read_set(Item *item, Set *set) {
  StringBuffer<STRING_BUFFER_USUAL_SIZE> buffer;
  const String *given = item->val_str_ascii(&buffer);
  if (!given) return false;
  const std::string text(given->ptr(), given->length());
  try {
    *set = Set::parse(text);
    return true;
  } catch (const Damaged &) {
    return !refuse(kMalformedSet, "'" + text.substr(0, 200) + "' is not a set of GTIDs");
  }
}

/** Stock could not open a table whose definition used one of these. */
template <typename Base, typename Self>
class Function : public Base {
 public:
  using Base::Base;

  LEX_CSTRING func_name_cstring() const override {
    return {Self::name(), strlen(Self::name())};
  }
  bool check_vcol_func_processor(void *result) override {
    return mark_unsupported_function(Self::name(), "()", result, VCOL_IMPOSSIBLE);
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<Self>(thd, static_cast<const Self *>(this));
  }

  bool read_both(Set *left, Set *right) {
    this->null_value = !read_set(this->args[0], left) || !read_set(this->args[1], right);
    return !this->null_value;
  }
};

class Subset final : public Function<Item_bool_func, Subset> {
 public:
  using Function::Function;
  static const char *name() { return "gtid_subset"; }

  bool val_bool() override {
    Set part, whole;
    return read_both(&part, &whole) && whole.contains(part);
  }
};

class Subtract final : public Function<Item_str_ascii_func, Subtract> {
 public:
  using Function::Function;
  static const char *name() { return "gtid_subtract"; }

  bool fix_length_and_dec(THD *) override {
    // Each range that is taken away can split another in two.
    collation.set(default_charset(), DERIVATION_COERCIBLE, MY_REPERTOIRE_ASCII);
    fix_char_length_ulonglong(2ULL * args[0]->max_char_length() +
                              3ULL * args[1]->max_char_length());
    return false;
  }

  String *val_str_ascii(String *buffer) override {
    Set whole, part;
    if (!read_both(&whole, &part)) return nullptr;
    const std::string text = (whole - part).text();
    null_value = buffer->copy(text.data(), text.size(), &my_charset_latin1);
    return null_value ? nullptr : buffer;
  }
};

class Wait final : public Function<Item_long_func, Wait> {
 public:
  using Function::Function;
  static const char *name() { return "wait_for_executed_gtid_set"; }

  bool fix_length_and_dec(THD *) override {
    set_maybe_null();
    used_tables_cache |= RAND_TABLE_BIT;
    const_item_cache = false;
    return false;
  }

  void update_used_tables() override {
    Function::update_used_tables();
    fix_length_and_dec(nullptr);
  }

  longlong val_int() override {
    THD *thd = current_thd;
    Set wanted;
    const double seconds = arg_count > 1 ? args[1]->val_real() : 0;
    null_value = !may_wait(thd, seconds, &wanted);
    if (null_value) return 0;
    thd_wait_begin(thd, THD_WAIT_SLEEP);
    const bool has_come = ledger().wait_for(thd, wanted, seconds);
    thd_wait_end(thd);
    if (!has_come && thd->killed) thd->send_kill_message();
    return !has_come;
  }

 private:
  bool may_wait(THD *thd, double seconds, Set *wanted) {
    if (!read_set(args[0], wanted))
      return !thd->is_error() && !refuse(kMalformedSet, "NULL is not a set of GTIDs");
    if (!is_on())
      return !refuse(kWaitNeedsGtids, "There is no GTID to wait for: gtid_mode is OFF");
    if (seconds < 0) return !refuse(ER_WRONG_ARGUMENTS, "The time to wait is negative");
    const Claim own = ledger().claim_of(thd);
    if (own.state == Claim::kHeld && wanted->contains(own.gtid))
      return !refuse(kWaitsForOwnGtid, "The session would wait for its own gtid_next");
    // An applier would wait for itself.
    return !thd->slave_thread;
  }
};

template <typename Made, uint least_arguments>
class Builder final : public Create_native_func {
 public:
  Item *create_native(THD *thd, const LEX_CSTRING *name, List<Item> *given) override {
    const uint count = given ? given->elements : 0;
    if (count < least_arguments || count > 2) {
      my_error(ER_WRONG_PARAMCOUNT_TO_NATIVE_FCT, MYF(0), name->str);
      return nullptr;
    }
    if (std::is_same<Made, Wait>::value) {
      thd->lex->set_stmt_unsafe(LEX::BINLOG_STMT_UNSAFE_SYSTEM_FUNCTION);
      thd->lex->uncacheable(UNCACHEABLE_SIDEEFFECT);
    }
    return make(thd, *given, std::integral_constant<uint, least_arguments>());
  }

 private:
  template <typename Result = Made>
  static Item *make(THD *thd, List<Item> &given, std::integral_constant<uint, 1>) {
    return new (thd->mem_root) Result(thd, given);
  }
  static Item *make(THD *thd, List<Item> &given, std::integral_constant<uint, 2>) {
    return new (thd->mem_root) Made(thd, given.head(), given.elem(1));
  }
};

}  // namespace

Create_func *builder_of(const LEX_CSTRING &name) {
  if (!mysql5::is_57()) return nullptr;
  static Builder<Subset, 2> subset;
  static Builder<Subtract, 2> subtract;
  static Builder<Wait, 1> wait;
  const auto is = [&](const char *wanted) {
    return name.length == strlen(wanted) && !strncasecmp(name.str, wanted, name.length);
  };
  if (is(Subset::name())) return &subset;
  if (is(Subtract::name())) return &subtract;
  return is(Wait::name()) ? &wait : nullptr;
}

}  // namespace gtid
}  // namespace outrider
