// SPDX-License-Identifier: GPL-2.0-only
// A column of the JSON type. Include it after upstream's headers.
#pragma once

#include "value.h"

namespace outrider {
namespace json {

/** It has no data of its own, so that a Field_blob can become one where it lies. */
class JsonField final : public Field_blob {
 public:
  static constexpr uint kLengthBytes = 4;

  JsonField(const Record_addr &address, const LEX_CSTRING *name, TABLE_SHARE *share);
  explicit JsonField(const Field_blob &text);

  const Type_handler *type_handler() const override;
  void sql_type(String &name) const override { name.set_ascii(STRING_WITH_LEN("json")); }
  bool has_charset() const override { return false; }
  Information_schema_character_attributes information_schema_character_attributes()
      const override {
    return {};
  }
  void make_send_field(Send_field *description) override;

  String *val_str(String *buffer, String *result) override;
  longlong val_int() override;
  double val_real() override;
  bool val_bool() override { return val_real() != 0; }
  my_decimal *val_decimal(my_decimal *buffer) override;
  bool get_date(MYSQL_TIME *time, date_mode_t) override;
  bool send(Protocol *protocol) override;

  int store(const char *text, size_t length, CHARSET_INFO *charset) override;
  int store(double) override { return refuse_other_type(); }
  int store(longlong, bool) override { return refuse_other_type(); }
  int store_decimal(const my_decimal *) override { return refuse_other_type(); }
  int store_time_dec(const MYSQL_TIME *, uint) override { return refuse_other_type(); }
  int store_hex_hybrid(const char *bytes, size_t length) override {
    return store(bytes, length, &my_charset_bin);
  }
  int store_printed(const String &text);

  int store_field(Field *source) override;
  int save_in_field(Field *target) override;
  bool memcpy_field_possible(const Field *source) const override;
  Copy_func *get_copy_func(const Field *source) const override;
  Copy_func *get_copy_func_to(const Field *target) const override;

 private:
  Value read();
  bool is_temporary_result() const;
  bool tells_rows_apart() const;
  std::string full_name() const;
  int refuse_other_type() const;
};

}  // namespace json
}  // namespace outrider
