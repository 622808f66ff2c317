// What a module gives the host.
#ifndef RUNBOARD_ABI_PLUGIN_H
#define RUNBOARD_ABI_PLUGIN_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this header is C.
#include "runboard/abi/host.h"
#include "runboard/abi/http.h"

enum {
  RUNBOARD_FLAG_TEXT = 0,
  RUNBOARD_FLAG_SWITCH = 1,
  RUNBOARD_FLAG_INTEGER = 2,
  RUNBOARD_FLAG_NUMBER = 3,
  RUNBOARD_FLAG_PATH = 4  // The host expands ~, and in a flags file counts a relative path from that file.
};

typedef struct runboard_flag {
  const char* name;           // Without dashes. Start it with the plugin's name.
  const char* default_value;  // NULL: the flag is absent unless given.
  const char* help;
  int32_t type;
  int32_t is_repeated;
} runboard_flag;

typedef struct runboard_route {
  const char* methods;  // Such as "GET" or "GET,POST".
  const char* path;     // Below /data/plugin/NAME/. A final "/*" matches any rest.
  // The host refuses requests from other sites' pages for any method but GET. Non-zero refuses them for GET too.
  int32_t changes_state;
} runboard_route;

// Served at /data/plugin/NAME/static/PATH, with the type that its ending implies.
typedef struct runboard_asset {
  const char* path;
  runboard_str bytes;
} runboard_asset;

// This struct and all that it points to live as long as the module.
typedef struct runboard_plugin {
  // First in every version of the ABI. Set them to RUNBOARD_ABI_MAJOR and RUNBOARD_ABI_MINOR.
  uint32_t abi_major;
  uint32_t abi_minor;
  const char* name;
  const char* version;
  // NULL, or a JSON object. Keys that a host does not know are ignored.
  //   "tab_name"      The title of its tab, which the assets index.js and index.css draw. Default: the name.
  //                   The assets run_list.js and run_list.css add to the list of runs.
  //   "tab_order"     Tabs with lower numbers come first. Default: 1000.
  //   "run_list"      false hides the list of runs beside its tab. Default: true.
  //   "data_plugins"  The plugin names in the summaries that it shows. Default: [name].
  //   "requires"      The ids of the tables that it cannot do without. Plugins that provide them are created first.
  //   "uses"          The same for tables that it can do without.
  //   "provides"      The ids of the tables that provide() may return.
  //   "secret_flags"  The names of flags whose values are not printed, and are hidden from the list of processes.
  //   "commands"      {NAME: {"help": TEXT, "parameters": {PARAMETER: HELP}}}. `runboard NAME --PARAMETER VALUE`
  //                   reads the logs, asks the GET route NAME with those parameters, and prints its answer.
  //                   "repeated" and "switches" list the parameters of those kinds. With "is_program": true,
  //                   runboard_program runs it. With "follows": true, that begins at once, and the logs are followed.
  const char* manifest;
  const runboard_flag* flags;
  size_t flag_count;
  const runboard_route* routes;
  size_t route_count;
  const runboard_asset* assets;
  size_t asset_count;

  // Called once. RUNBOARD_DECLINED: the plugin is not wanted with these flags. RUNBOARD_INVALID: a flag is wrong, and
  // start-up fails. Any other failure disables this plugin alone.
  runboard_status (*create)(const runboard_host* host, void** self, runboard_error* error);
  // Optional. No new requests are taken: end your own threads and the exchanges that you keep. Handlers, callbacks
  // and provided tables may still be at work.
  void (*stop)(void* self);
  // Optional. Called after every handler and callback has returned.
  void (*destroy)(void* self);
  // Optional, and must not block. By default a plugin is active once there is data for one of its "data_plugins".
  int32_t (*is_active)(void* self);
  // Called on worker threads, several at once, with an index into `routes`. May block.
  void (*handle)(void* self, size_t route, const runboard_request* request, runboard_exchange* exchange);
  // Optional, and called at start-up. Returns a table of this id, valid until destroy(), or NULL. For a file system,
  // `url` is the log directory that it is to serve. Of file systems for one URL, and of replacing sources, the first is
  // used. Of the ABI's other tables, all are. A table of any other id is for other plugins, which find the first.
  const void* (*provide)(void* self, const char* id, runboard_str url);
} runboard_plugin;

// The one symbol that a module exports. It has no side effects.
__attribute__((visibility("default"))) const runboard_plugin* runboard_plugin_entry(void);
// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif  // RUNBOARD_ABI_PLUGIN_H
