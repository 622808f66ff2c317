// The hello plugin in C99, on the bare ABI. Any language that can export a C function can do the same.
#include <runboard/abi.h>
#include <runboard/assets.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GREETING_FLAG "hello_c_greeting"

// Set by create() and only read after that, so handlers need no lock.
typedef struct {
  const runboard_host* host;
  const runboard_http* http;
  const runboard_data* data;
  runboard_str greeting;  // The host's, and valid until destroy() returns.
} hello;

static runboard_str str(const char* text) { return (runboard_str){text, strlen(text)}; }

static runboard_str flag(const runboard_host* host, const char* name) {
  for (size_t i = 0; i < host->flag_count; ++i) {
    const runboard_pair pair = host->flags[i];
    if (pair.name.size == strlen(name) && memcmp(pair.name.data, name, pair.name.size) == 0) return pair.value;
  }
  return str("");
}

// The length of the UTF-8 character that `bytes` starts with, or 0 if it starts with none.
static size_t character_length(const unsigned char* bytes, size_t size) {
  static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
  size_t length = 0;
  while ((bytes[0] << length & 0x80) != 0) ++length;
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > size) return 0;
  uint32_t code = bytes[0] & (0x7FU >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((bytes[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (bytes[i] & 0x3F);
  }
  return code >= lowest[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

// Writes the inside of a JSON string, and returns its end. `out` needs 6 bytes for each of `text`, and one more.
static char* escape(char* out, runboard_str text) {
  const unsigned char* next = (const unsigned char*)text.data;
  for (const unsigned char* const end = next + text.size; next != end;) {
    const size_t length = character_length(next, (size_t)(end - next));
    if (length == 0 || *next < 0x20 || *next == '"' || *next == '\\') {
      out += sprintf(out, "\\u%04X", length == 0 ? 0xFFFDU : *next);
      ++next;
    } else {
      memcpy(out, next, length);
      out += length;
      next += length;
    }
  }
  return out;
}

static runboard_status count_run(void* count, const runboard_run* run) {
  (void)run;
  ++*(size_t*)count;
  return RUNBOARD_OK;
}

static size_t count_runs(const hello* plugin) {
  size_t count = 0;
  const runboard_snapshot* snapshot = plugin->data->open(plugin->host);
  plugin->data->runs(snapshot, count_run, &count);
  plugin->data->close(snapshot);
  return count;
}

// GET /data/plugin/hello_c/greeting, the only route.
static void handle(void* self, size_t route, const runboard_request* request, runboard_exchange* exchange) {
  (void)route;
  (void)request;
  const hello* plugin = self;
  char* const body = malloc((6 * plugin->greeting.size) + sizeof "{'greeting':'','runs':18446744073709551615}");
  if (body == NULL) {
    plugin->http->fail(exchange, 500, str("out of memory"));
    return;
  }
  char* end = escape(body + sprintf(body, "{\"greeting\":\""), plugin->greeting);
  end += sprintf(end, "\",\"runs\":%zu}", count_runs(plugin));
  const runboard_pair type = {str("Content-Type"), str("application/json")};
  plugin->http->respond(exchange, 200, &type, 1, (runboard_str){body, (size_t)(end - body)});
  free(body);
}

static runboard_status create(const runboard_host* host, void** self, runboard_error* error) {
  hello* plugin = malloc(sizeof *plugin);
  if (plugin == NULL) {
    *error = (runboard_error){"out of memory"};
    return RUNBOARD_FAILED;
  }
  // The manifest requires both tables, so the host has them.
  *plugin = (hello){.host = host,
                    .http = host->find(host, RUNBOARD_HTTP_ID),
                    .data = host->find(host, RUNBOARD_DATA_ID),
                    .greeting = flag(host, GREETING_FLAG)};
  *self = plugin;
  return RUNBOARD_OK;
}

// Without this, the tab would wait for summaries that name this plugin.
static int32_t is_active(void* self) {
  (void)self;
  return 1;
}

const runboard_plugin* runboard_plugin_entry(void) {
  static const runboard_flag greeting = {
      .name = GREETING_FLAG, .default_value = "Hello", .help = "What the Hello C tab says."};
  static const runboard_route route = {.methods = "GET", .path = "greeting"};
  static runboard_plugin plugin = {
      .abi_major = RUNBOARD_ABI_MAJOR,
      .abi_minor = RUNBOARD_ABI_MINOR,
      .name = "hello_c",
      .version = "1.0",
      .manifest = "{\"tab_name\": \"Hello C\", \"requires\": [\"" RUNBOARD_HTTP_ID "\", \"" RUNBOARD_DATA_ID "\"]}",
      .flags = &greeting,
      .flag_count = 1,
      .routes = &route,
      .route_count = 1,
      .create = create,
      .destroy = free,
      .is_active = is_active,
      .handle = handle};
  if (runboard_embedded_assets != NULL) plugin.assets = runboard_embedded_assets(&plugin.asset_count);
  return &plugin;
}
