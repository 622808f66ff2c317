#include "settings.h"

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <utility>

#include "runboard/detail/environment.h"
#include "runboard/text.h"
#include "shared_files.h"

namespace runboard::s3 {
namespace {

constexpr std::string_view kGoogleEndpoint = "https://storage.googleapis.com";

std::string first_variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (auto value = std::string(trim(environment_variable(name).value_or(""))); !value.empty()) return value;
  }
  return "";
}

bool is_switched(const char* name, bool if_unset) {
  const auto value = lower_case(first_variable({name}));
  return value.empty() ? if_unset : value != "0" && value != "false" && value != "no" && value != "off";
}

std::string shared_file(const char* variable, const char* name) {
  const auto home = first_variable({"HOME"});
  const auto path = first_variable({variable});
  if (path.empty()) return home + "/.aws/" + name;
  return path.starts_with("~/") ? home + path.substr(1) : path;
}

// What the chosen profile says. The credentials file wins over the config, and a setting for S3 over one for all
// services.
class Profile {
 public:
  Profile() : name_(first_variable({"AWS_PROFILE", "AWS_DEFAULT_PROFILE"})) {
    const bool is_chosen = !name_.empty();
    if (!is_chosen) name_ = "default";
    const auto credentials_path = shared_file("AWS_SHARED_CREDENTIALS_FILE", "credentials");
    const auto config_path = shared_file("AWS_CONFIG_FILE", "config");
    const auto credentials = read_section(credentials_path, "profile", name_);
    const auto config = read_section(config_path, "profile", name_);
    if (is_chosen && !credentials && !config) {
      throw std::runtime_error("AWS_PROFILE names \"" + name_ + "\", which is in neither " + credentials_path +
                               " nor " + config_path);
    }
    values_ = credentials.value_or(Section());
    values_.merge(config.value_or(Section()));
    if (const auto services = get({}, "services"); !services.empty()) {
      const auto section = read_section(config_path, "services", services);
      if (!section) {
        throw std::runtime_error("the profile names the services \"" + services + "\", which are not in " +
                                 config_path);
      }
      if (section->contains("s3.endpoint_url")) values_["s3.endpoint_url"] = section->at("s3.endpoint_url");
    }
  }

  [[nodiscard]] std::string get(std::initializer_list<const char*> variables, const std::string& key) const {
    if (auto value = first_variable(variables); !value.empty()) return value;
    if (values_.contains("s3." + key)) return values_.at("s3." + key);
    return values_.contains(key) ? values_.at(key) : "";
  }

  [[nodiscard]] Keys keys() const {
    return {get({}, "aws_access_key_id"), get({}, "aws_secret_access_key"), get({}, "aws_session_token"),
            "the profile \"" + name_ + '"'};
  }

 private:
  std::string name_;
  Section values_;
};

std::optional<Keys> if_given(Keys keys) {
  if (keys.id.empty() && keys.secret.empty()) return std::nullopt;
  if (keys.id.empty() || keys.secret.empty()) {
    throw std::runtime_error("the keys from " + keys.origin + " lack the " + (keys.id.empty() ? "id" : "secret"));
  }
  if (!std::ranges::all_of(keys.id + keys.token, [](char character) { return character > ' ' && character <= '~'; })) {
    throw std::runtime_error("the keys from " + keys.origin + " hold a space, or a character that is not ASCII");
  }
  return keys;
}

std::optional<Keys> aws_keys(const Profile& profile) {
  auto keys = if_given({first_variable({"AWS_ACCESS_KEY_ID"}), first_variable({"AWS_SECRET_ACCESS_KEY"}),
                        first_variable({"AWS_SESSION_TOKEN", "AWS_SECURITY_TOKEN"}), "AWS_ACCESS_KEY_ID"});
  return keys ? keys : if_given(profile.keys());
}

std::string as_endpoint(std::string text) {
  if (text.empty()) return text;
  if (text.find("://") == std::string::npos) text.insert(0, is_switched("S3_USE_HTTPS", true) ? "https://" : "http://");
  if (!(text.starts_with("http://") || text.starts_with("https://")) ||
      text.find_first_of("@?# ") != std::string::npos) {
    throw std::runtime_error("the endpoint must be http(s)://HOST[:PORT], with no keys in it");
  }
  return text.substr(0, text.find_last_not_of('/') + 1);
}

void read_for_google(Settings& settings, const Profile& profile) {
  settings.keys = if_given(
      {first_variable({"GS_ACCESS_KEY_ID"}), first_variable({"GS_SECRET_ACCESS_KEY"}), "", "GS_ACCESS_KEY_ID"});
  // HMAC keys are often kept in AWS's places, but Amazon's own must not go to Google.
  if (!settings.keys) {
    if (auto keys = aws_keys(profile); keys && keys->id.starts_with("GOOG")) settings.keys = std::move(keys);
  }
  settings.region = "auto";
  settings.endpoint = as_endpoint(first_variable({"GS_ENDPOINT"}));
  if (settings.endpoint.empty()) settings.endpoint = kGoogleEndpoint;
  settings.how_to_give_keys = "put an HMAC key into GS_ACCESS_KEY_ID and GS_SECRET_ACCESS_KEY";
}

void read_for_s3(Settings& settings, const Profile& profile) {
  settings.keys = aws_keys(profile);
  settings.region = profile.get({"AWS_REGION", "S3_REGION", "AWS_DEFAULT_REGION"}, "region");
  if (!settings.region.empty() && !is_region(settings.region)) {
    throw std::runtime_error('"' + settings.region + "\" is not the name of a region, such as eu-west-1");
  }
  auto endpoint = first_variable({"S3_ENDPOINT", "S3_ENDPOINT_URL"});
  const bool ignores_configured =
      lower_case(profile.get({"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"}, "ignore_configured_endpoint_urls")) == "true";
  if (endpoint.empty() && !ignores_configured)
    endpoint = profile.get({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}, "endpoint_url");
  settings.endpoint = as_endpoint(endpoint);
  const auto style = profile.get({"S3_ADDRESSING_STYLE"}, "addressing_style");
  settings.puts_bucket_in_host = style == "virtual" || (settings.endpoint.empty() && style != "path");
  settings.how_to_give_keys =
      "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE; for a role or single sign-on, `aws configure "
      "export-credentials --format env` prints them";
}

}  // namespace

Settings Settings::read(std::string_view scheme) {
  const Profile profile;
  Settings settings;
  scheme == "gs" ? read_for_google(settings, profile) : read_for_s3(settings, profile);
  if (is_switched("AWS_NO_SIGN_REQUEST", false)) settings.keys.reset();
  settings.verifies_tls = is_switched("S3_VERIFY_SSL", true);
  settings.ca_bundle = profile.get({"AWS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"}, "ca_bundle");
  return settings;
}

std::string Settings::without_secrets(std::string text) const {
  if (!keys) return text;
  for (const std::string* secret : {&keys->token, &keys->secret, &keys->id}) {
    if (!secret->empty())
      text = replace_all(replace_all(std::move(text), *secret, "***"), percent_encoded(*secret), "***");
  }
  return text;
}

bool is_region(std::string_view text) {
  return !text.empty() && text.size() < 64 &&
         lower_case(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos;
}

}  // namespace runboard::s3
