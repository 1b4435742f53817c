// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "call.h"

#include "bodies.h"

namespace outrider {
namespace json {

namespace {

/** Of a result that has no bound of its own. It makes a temporary table use a LONGTEXT.
 */
constexpr uint32 kLongest = 16 << 20;

template <typename Base>
class CallOf : public Base {
 public:
  CallOf(THD *thd, const Function &function, List<Item> &arguments)
      : Base(thd, arguments), m_function(function), m_call(function.name) {}

  LEX_CSTRING func_name_cstring() const override {
    return {m_function.name, strlen(m_function.name)};
  }

  void print(String *text, enum_query_type type) override {
    const bool is_cast = m_function.body == cast;
    if (m_function.body == geojson) return this->args[0]->print(text, type);
    text->append(is_cast ? LEX_CSTRING{STRING_WITH_LEN("cast")} : func_name_cstring());
    text->append('(');
    print_arguments(this, text, type);
    if (is_cast) text->append(STRING_WITH_LEN(" as json"));
    text->append(')');
  }

  /** Stock could not open a table whose definition has a function that it lacks. */
  bool check_vcol_func_processor(void *result) override {
    return m_function.body == storage_size &&
           mark_unsupported_function(m_function.name, "()", result, VCOL_IMPOSSIBLE);
  }

  void cleanup() override {
    m_call.forget_items();
    Base::cleanup();
  }

  /** A NULL argument need not make the result NULL. */
  bool eval_not_null_tables(void *) override {
    this->not_null_tables_cache = 0;
    return false;
  }
  table_map not_null_tables() const override { return 0; }
  bool find_not_null_fields(table_map) override { return false; }

  /** A column that equals a constant may be another kind of JSON value than it. */
  Item *propagate_equal_fields(THD *, const Item::Context &, COND_EQUAL *) override {
    return this;
  }

 protected:
  bool run(Value *result) {
    this->null_value = true;
    this->null_value = !m_function.body(m_call.with(this->args, this->arg_count), result);
    return !this->null_value;
  }

  /** For callers from upstream. */
  bool run_safely(Value *result) {
    return attempt([&] { run(result); }) && !this->null_value;
  }

  const Function &m_function;

 private:
  Call m_call;
};

class JsonCall final : public CallOf<AsJson<Item_str_func>>, public Producer {
 public:
  using CallOf::CallOf;

  const Type_handler *type_handler() const override { return json::type; }

  bool fix_length_and_dec(THD *) override {
    collation.set(&my_charset_utf8mb4_bin, DERIVATION_IMPLICIT);
    max_length = kLongest;
    decimals = 0;
    set_maybe_null();
    return false;
  }

  bool produce(Value *value) override { return run(value); }

  String *val_str(String *buffer) override {
    String *text = nullptr;
    attempt([&] {
      Value value;
      if (run(&value)) text = as_result(text_of(value), m_function.name, buffer);
    });
    null_value = !text;
    return text;
  }

  void update_null_value() override {
    Value value;
    run_safely(&value);
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<JsonCall>(thd, this);
  }
};

class TextCall final : public CallOf<Item_str_func> {
 public:
  using CallOf::CallOf;

  bool fix_length_and_dec(THD *) override {
    collation.set(&my_charset_utf8mb4_bin, DERIVATION_COERCIBLE);
    const ulonglong given = args[0]->max_char_length();
    const auto body = m_function.body;
    fix_char_length_ulonglong(body == type_name ? sizeof "UNSIGNED INTEGER"
                              : body == quote   ? 6 * ulonglong{args[0]->max_length} + 2
                              : body == pretty || is_json(args[0]) ? kLongest
                                                                   : given);
    set_maybe_null();
    return false;
  }

  String *val_str(String *buffer) override {
    Value value;
    String *text =
        run_safely(&value) ? as_result(value.text, m_function.name, buffer) : nullptr;
    null_value = !text;
    return text;
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<TextCall>(thd, this);
  }
};

class IntegerCall final : public CallOf<Item_longlong_func> {
 public:
  using CallOf::CallOf;

  bool fix_length_and_dec(THD *) override {
    max_length = MY_INT64_NUM_DECIMAL_DIGITS;
    set_maybe_null();
    return false;
  }

  longlong val_int() override {
    Value value;
    return run_safely(&value) ? value.integer : 0;
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<IntegerCall>(thd, this);
  }
};

class BooleanCall final : public CallOf<Item_bool_func> {
 public:
  using CallOf::CallOf;

  /** Upstream knows a JSON column by it. */
  Functype functype() const override {
    return m_function.body == valid ? JSON_VALID_FUNC : UNKNOWN_FUNC;
  }

  bool fix_length_and_dec(THD *) override {
    max_length = MY_INT64_NUM_DECIMAL_DIGITS;
    set_maybe_null();
    return false;
  }

  bool val_bool() override {
    Value value;
    return run_safely(&value) && value.integer;
  }

 protected:
  Item *shallow_copy(THD *thd) const override {
    return get_item_copy<BooleanCall>(thd, this);
  }
};

}  // namespace

Producer *as_producer(Item *item) {
  // This runs for each row, and a dynamic_cast compares the names of many classes.
  if (typeid(JsonCall) == typeid(*item)) return static_cast<JsonCall *>(item);
  return item->type() == Item::FIELD_ITEM ? nullptr : dynamic_cast<Producer *>(item);
}

void print_arguments(Item_func_or_sum *call, String *text, enum_query_type type) {
  for (uint i = 0; i < call->argument_count(); i++) {
    Item &argument = *call->arguments()[i];
    if (i) text->append(',');
    if (!argument.is_bool_literal())
      argument.print(text, type);
    else if (argument.val_bool())
      text->append(STRING_WITH_LEN("true"));
    else
      text->append(STRING_WITH_LEN("false"));
  }
}

String *as_result(const std::string &text, const char *function, String *buffer) {
  THD *thd = current_thd;
  if (text.size() > thd->variables.max_allowed_packet) {
    push_warning_printf(thd, Sql_condition::WARN_LEVEL_WARN,
                        ER_WARN_ALLOWED_PACKET_OVERFLOWED,
                        ER_THD(thd, ER_WARN_ALLOWED_PACKET_OVERFLOWED), function,
                        thd->variables.max_allowed_packet);
    return nullptr;
  }
  return buffer->copy(text.data(), text.size(), &my_charset_utf8mb4_bin) ? nullptr
                                                                         : buffer;
}

Call &Call::with(Item **arguments, uint count) {
  m_arguments = arguments;
  m_count = count;
  return *this;
}

Value Call::value(uint which) const {
  Value found;
  if (!read_value(item(which), place(which), &found)) return Value();
  found.name.clear();
  return found;
}

std::string Call::member_name(uint which) const {
  std::string name;
  if (!read_text(item(which), &name)) throw null_name();
  if (item(which)->collation.collation == &my_charset_bin) throw binary_string();
  return name;
}

const Path *Call::path(uint which) {
  m_paths.resize(m_count);
  KnownPath &known = m_paths[which];
  if (known.literal == item(which)) return &known.path;
  std::string text;
  if (!read_text(item(which), &text)) return nullptr;
  if (text.empty() || text != known.text) {
    known.path = Path::parse(text);
    known.text.swap(text);
  }
  known.literal = is_literal(item(which)) ? item(which) : nullptr;
  return &known.path;
}

const Path *Call::path_without_wildcard(uint which) {
  const Path *found = path(which);
  if (found && found->has_wildcard) throw wildcard();
  return found;
}

Item *make_call(THD *thd, const Function &function, List<Item> &arguments) {
  switch (function.result) {
    case Function::kJson:
      return new (thd->mem_root) JsonCall(thd, function, arguments);
    case Function::kText:
      return new (thd->mem_root) TextCall(thd, function, arguments);
    case Function::kInteger:
      return new (thd->mem_root) IntegerCall(thd, function, arguments);
    default:
      return new (thd->mem_root) BooleanCall(thd, function, arguments);
  }
}

}  // namespace json
}  // namespace outrider
