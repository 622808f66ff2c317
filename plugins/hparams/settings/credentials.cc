#include "settings/credentials.h"

#include <re2/re2.h>

namespace runboard::hparams {
namespace {

// "hubToken" and "hub.token" become "_hub_token_".
std::string in_words(std::string_view name) {
  static const RE2 kHump("([a-z0-9])([A-Z])");
  static const RE2 kGap("[^A-Za-z0-9]+");
  std::string words = '_' + std::string(name) + '_';
  RE2::GlobalReplace(&words, kHump, R"(\1_\2)");
  RE2::GlobalReplace(&words, kGap, "_");
  return lower_case(words);
}

bool names_a_password(const std::string& words) {
  static const RE2 kPassword(
      "password|passwd|passphrase|_(pwd|pass|secrets?|credentials?)_$|_(secrets?|credentials?)_");
  return RE2::PartialMatch(words, kPassword);
}

bool names_a_key(const std::string& words) {
  static const RE2 kKey(
      "(token|apikeys?|_auth|_authorization|_cookie|_bearer|_jwt|_dsn|_webhook(_url)?|_connection_string|_access_key_"
      "id|"
      "_(api|access|private|secret|auth|account|license|encryption|signing|service|client|app|ssh|subscription|"
      "wandb|comet|neptune|openai|anthropic|hf|aws|azure)_?keys?)_([0-9]+_)?$|^_key_$");
  // A tokenizer's tokens, and those that a model counts.
  static const RE2 kPlain(
      "_(bos|eos|pad|unk|sep|cls|mask|start|end|stop|eot|eod|image|video|audio|vision|special|placeholder|initializer|"
      "class|per|next|first|last|prefix|suffix|blank|delimiter|think|instance)_token_([0-9]+_)?$");
  return RE2::PartialMatch(words, kKey) && !RE2::PartialMatch(words, kPlain);
}

// Whether the name has any of the words that the two above look for. Few do, and this is quick.
bool may_name_a_credential(std::string_view name) {
  static const RE2 kAny("(?i)pass|pwd|secret|credential|token|key|auth|cookie|bearer|jwt|dsn|webhook|connection");
  return RE2::PartialMatch({name.data(), name.size()}, kAny);
}

}  // namespace

Value masked(std::string_view name, Value value) {
  auto* text = std::get_if<std::string>(&value);
  if (std::holds_alternative<bool>(value) || (text != nullptr && (text->empty() || *text == "None"))) return value;
  if (may_name_a_credential(name)) {
    const auto words = in_words(name);
    const bool may_be_count = text == nullptr && !words.ends_with("_password_");
    if (!may_be_count && (names_a_password(words) || names_a_key(words))) return std::string(kMask);
  }
  if (text == nullptr) return value;
  static const RE2 kAfterItsName(R"((?i)((?:token|api[_-]?key|password|secret|signature|\bsig)=|Bearer )[^\s&"',]+)");
  static const RE2 kKnownForm(
      R"(\b(hf_[A-Za-z0-9]{30,}|sk-[A-Za-z0-9_-]{20,}|gh[pousr]_[A-Za-z0-9]{30,}|AKIA[A-Z0-9]{16}|wandb_v1_\w{30,}))");
  static const RE2 kInAddress(R"((://[^/:@\s]*:)[^\s/]+@)");
  RE2::GlobalReplace(text, kInAddress, R"(\1)" + std::string(kMask) + '@');
  RE2::GlobalReplace(text, kAfterItsName, R"(\1)" + std::string(kMask));
  RE2::GlobalReplace(text, kKnownForm, std::string(kMask));
  return value;
}

}  // namespace runboard::hparams
