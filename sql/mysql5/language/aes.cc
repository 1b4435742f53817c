// SPDX-License-Identifier: GPL-2.0-only
#include "mariadb.h"
#include "sql_class.h"
#include "item_create.h"

#include "aes.h"

#include <openssl/err.h>
#include <openssl/evp.h>

#include <memory>

#include "mysql5/face/variables.h"
#include "mysql5/mode.h"
#include "mysql5/series.h"

namespace outrider {
namespace mysql5 {

namespace {

constexpr uint kBlock = 16;
/** MySQL's number for this error. */
constexpr uint kShortVector = 1882;

const EVP_CIPHER *cipher_of(THD *thd) {
  std::string name = block_encryption_mode(thd);
  const size_t width = name.rfind("cfb128");
  if (width != std::string::npos) name.resize(width + strlen("cfb"));
  return EVP_get_cipherbyname(name.c_str());
}

const uchar *bytes_of(const String *text) {
  return text ? reinterpret_cast<const uchar *>(text->ptr()) : nullptr;
}

class Aes final : public Item_str_binary_checksum_func {
 public:
  Aes(THD *thd, List<Item> &arguments, bool encrypts)
      : Item_str_binary_checksum_func(thd, arguments.head()), m_encrypts(encrypts) {
    set_arguments(thd, arguments);
  }

  LEX_CSTRING func_name_cstring() const override {
    return m_encrypts ? LEX_CSTRING{STRING_WITH_LEN("aes_encrypt")}
                      : LEX_CSTRING{STRING_WITH_LEN("aes_decrypt")};
  }

  bool fix_length_and_dec(THD *) override {
    const ulonglong given = args[0]->max_length;
    fix_char_length_ulonglong(m_encrypts ? (given / kBlock + 1) * kBlock : given);
    set_maybe_null();
    return false;
  }

  /** Stock could not open the table. */
  bool check_vcol_func_processor(void *result) override {
    return arg_count > 2 &&
           mark_unsupported_function(func_name(), "()", result, VCOL_IMPOSSIBLE);
  }

  String *val_str(String *result) override {
    null_value = true;
    StringBuffer<STRING_BUFFER_USUAL_SIZE> text_buffer, key_buffer, vector_buffer;
    const String *text = args[0]->val_str(&text_buffer),
                 *key = args[1]->val_str(&key_buffer);
    const EVP_CIPHER *cipher = cipher_of(current_thd);
    if (!text || !key || !cipher) return nullptr;
    const String *vector = nullptr;
    if (EVP_CIPHER_iv_length(cipher) && !(vector = read_vector(&vector_buffer)))
      return nullptr;
    if (!vector && arg_count > 2)
      push_warning_printf(current_thd, Sql_condition::WARN_LEVEL_WARN,
                          WARN_OPTION_IGNORED, ER(WARN_OPTION_IGNORED), "IV");
    null_value = !run(cipher, *text, *key, vector, result);
    return null_value ? nullptr : result;
  }

 protected:
  Item *shallow_copy(THD *thd) const override { return get_item_copy<Aes>(thd, this); }

 private:
  const String *read_vector(String *buffer) {
    if (arg_count < 3) {
      my_error(ER_WRONG_PARAMCOUNT_TO_NATIVE_FCT, MYF(0), func_name());
      return nullptr;
    }
    const String *vector = args[2]->val_str(buffer);
    if (vector && vector->length() >= kBlock) return vector;
    my_printf_error(kShortVector,
                    "The initialization vector of %s must have at least %u bytes", MYF(0),
                    func_name(), kBlock);
    return nullptr;
  }

  bool run(const EVP_CIPHER *cipher, const String &text, const String &key,
           const String *vector, String *result) const {
    uchar folded[EVP_MAX_KEY_LENGTH] = {};
    for (size_t i = 0; i < key.length(); i++)
      folded[i % size_t(EVP_CIPHER_key_length(cipher))] ^= uchar(key[i]);
    const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX *)> context(
        EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
    if (!context || text.length() > INT_MAX - kBlock ||
        result->alloc(text.length() + kBlock))
      return false;
    auto *out = reinterpret_cast<uchar *>(const_cast<char *>(result->ptr()));
    int length = 0, rest = 0;
    const bool is_done = EVP_CipherInit_ex(context.get(), cipher, nullptr, folded,
                                           bytes_of(vector), m_encrypts) &&
                         EVP_CipherUpdate(context.get(), out, &length, bytes_of(&text),
                                          int(text.length())) &&
                         EVP_CipherFinal_ex(context.get(), out + length, &rest);
    // The thread's TLS connection would take the error for its own.
    if (!is_done) ERR_clear_error();
    result->length(size_t(length) + size_t(rest));
    result->set_charset(&my_charset_bin);
    return is_done;
  }

  bool m_encrypts;
};

class Builder final : public Create_native_func {
 public:
  explicit Builder(bool encrypts) noexcept : m_encrypts(encrypts) {}

  Item *create_native(THD *thd, const LEX_CSTRING *name, List<Item> *arguments) override {
    if (!arguments || arguments->elements < 2 || arguments->elements > 3) {
      my_error(ER_WRONG_PARAMCOUNT_TO_NATIVE_FCT, MYF(0), name->str);
      return nullptr;
    }
    // Neither a replica nor the query cache is told the session's cipher.
    thd->lex->set_stmt_unsafe(LEX::BINLOG_STMT_UNSAFE_SYSTEM_FUNCTION);
    thd->lex->safe_to_cache_query = false;
    return new (thd->mem_root) Aes(thd, *arguments, m_encrypts);
  }

 private:
  const bool m_encrypts;
};

Builder encrypting(true), decrypting(false);

}  // namespace

Create_func *aes_builder(const LEX_CSTRING &name) {
  // A generated column must have one value in every session, and in stock.
  if (!kIs10 || !is_57() || current_thd->lex->parse_vcol_expr) return nullptr;
  if (!strcasecmp(name.str, "aes_encrypt")) return &encrypting;
  return !strcasecmp(name.str, "aes_decrypt") ? &decrypting : nullptr;
}

}  // namespace mysql5
}  // namespace outrider
