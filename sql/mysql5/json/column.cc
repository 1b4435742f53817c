// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"

#include "column.h"

#include "binary.h"
#include "mysql5/mode.h"
#include "print.h"
#include "type.h"
#include "upstream_server.h"

namespace outrider {
namespace mysql5 {

namespace {

const uint kLengthBytes = 4;

class BinaryJsonField final : public Field_blob {
 public:
  BinaryJsonField(const Record_addr &address, const LEX_CSTRING *name, TABLE_SHARE *share)
      : Field_blob(address.ptr(), address.null_ptr(), address.null_bit(), NONE, name,
                   share, kLengthBytes, &my_charset_utf8mb4_bin) {}

  const Type_handler *type_handler() const override { return binary_json; }
  void sql_type(String &name) const override { name.set_ascii(STRING_WITH_LEN("json")); }
  uint size_of() const override { return sizeof *this; }
  // A blob would send its stored bytes. NOLINTNEXTLINE(bugprone-parent-virtual-call)
  bool send(Protocol *protocol) override { return Field::send(protocol); }

  String *val_str(String *buffer, String *result) override {
    const String *stored = Field_blob::val_str(buffer, result);
    // A generated value that we computed is text already.
    if (vcol_info && stored->length() && uchar(*stored->ptr()) >= ' ') return result;
    std::string text;
    try {
      text = json::text_of(json::decode(Bytes(stored->ptr(), stored->length())));
      counters.json_values_converted++;
    } catch (const Damaged &) {
      my_printf_error(ER_INVALID_JSON_BINARY, "Column `%s` holds a damaged JSON value",
                      MYF(0), field_name.str);
    } catch (const std::bad_alloc &) {
      my_error(ER_OUT_OF_RESOURCES, MYF(0));
    }
    result->free();
    result->copy(text.data(), text.size(), &my_charset_utf8mb4_bin);
    return result;
  }

  Copy_func *get_copy_func_to(const Field *) const override {
    return [](upstream::CopyField *copy) {
      const String *text = copy->from_field->val_str(&copy->tmp);
      json::store_printed(copy->to_field, *text);
    };
  }

 private:
  /** MySQL's number for this error. */
  static const uint ER_INVALID_JSON_BINARY = 3142;
};

class BinaryJsonHandler final : public Type_handler_long_blob {
 public:
  BinaryJsonHandler() noexcept { set_name(Name(STRING_WITH_LEN("json"))); }

  const Type_handler *type_handler_base() const override {
    return &type_handler_long_blob;
  }

  void show_binlog_type(const Conv_source &, const Field &, String *name) const override {
    name->set_ascii(STRING_WITH_LEN("json"));
  }

  Field *make_conversion_table_field(MEM_ROOT *root, TABLE *table, uint metadata,
                                     const Field *target) const override {
    if (metadata != kLengthBytes) return nullptr;
    return new (root) BinaryJsonField(Record_addr(true), &target->field_name, table->s);
  }

  Field *make_table_field_from_def(TABLE_SHARE *share, MEM_ROOT *root,
                                   const LEX_CSTRING *name, const Record_addr &address,
                                   const Bit_addr &, const Column_definition_attributes *,
                                   uint32) const override {
    return new (root) BinaryJsonField(address, name, share);
  }

  void Column_definition_reuse_fix_attributes(THD *thd, Column_definition *column,
                                              const Field *field) const override {
    column->set_handler(json::type);
    json::type->Column_definition_reuse_fix_attributes(thd, column, field);
    column->decimals = 0;
  }
};

const BinaryJsonHandler binary_json_handler;

}  // namespace

const Type_handler *const binary_json = &binary_json_handler;

bool takes_json_text(const Field &column) {
  return column.type_handler()->type_handler_base_or_self() == &type_handler_long_blob &&
         (column.charset() == &my_charset_bin ||
          my_charset_same(column.charset(), &my_charset_utf8mb4_bin));
}

}  // namespace mysql5
}  // namespace outrider
