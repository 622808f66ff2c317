// A plugin on the header of ABI 1.0, which calls or provides every table in it. Every later host must run it.
#include <runboard/abi.h>
#include <stdio.h>
#include <string.h>

#define TEXT(literal) ((runboard_str){literal, sizeof(literal) - 1})

static const runboard_host* the_host;
static const runboard_http* http;
static const runboard_data* data;
static const runboard_files* files;

static int is(runboard_str text, const char* word) {
  return text.size == strlen(word) && memcmp(text.data, word, text.size) == 0;
}

// ---- The file system frozen://, with one file

static runboard_status list_all(void* self, runboard_str url, runboard_status (*visit)(void*, const runboard_file*),
                                void* context, runboard_error* error) {
  (void)self, (void)url, (void)error;
  const runboard_file file = {.name = TEXT("folder/note"), .size = 5, .modified_ns = 1, .revision = 2, .is_folder = 0};
  return visit(context, &file);
}

static runboard_status read_note(void* self, runboard_str url, uint64_t offset, char* into, size_t* size,
                                 runboard_error* error) {
  (void)self, (void)url, (void)error;
  if (offset + *size > 5) return RUNBOARD_NOT_FOUND;
  memcpy(into, &"hello"[offset], *size);
  return RUNBOARD_OK;
}

// ---- A source, with one run

static runboard_status update(void* self, const runboard_sink* sink, runboard_error* error) {
  static int is_done;
  (void)self, (void)error;
  if (is_done++) return RUNBOARD_DECLINED;
  const runboard_source_experiment experiment = {.id = 7, .name = TEXT("old"), .start_time = 1.5};
  const runboard_source_run run = {.id = 8, .experiment_id = 7, .name = TEXT("old/run"), .start_time = 2};
  const runboard_source_series loss = {
      .id = 9, .tag = TEXT("loss"), .plugin = TEXT("scalars"), .kind = RUNBOARD_SCALARS};
  const runboard_source_series note = {.id = 10, .tag = TEXT("note"), .plugin = TEXT("text"), .kind = RUNBOARD_TENSORS};
  const runboard_point point = {.step = 3, .wall_time = 4, .value = 0.5, .item = 6};
  const runboard_damage damage = {.file = TEXT("tape"), .reason = TEXT("torn"), .offset = 1, .length = 2};
  const int has_failed = sink->experiment(sink->self, &experiment) || sink->run(sink->self, &run) ||
                         sink->series(sink->self, &loss) || sink->points(sink->self, &point, 1) ||
                         sink->series(sink->self, &note) || sink->points(sink->self, &point, 1) ||
                         sink->damage(sink->self, &damage);
  return has_failed ? RUNBOARD_FAILED : RUNBOARD_OK;
}

static runboard_status load(void* self, int64_t series_id, const runboard_point* point,
                            runboard_status (*visit)(void*, const runboard_tensor*), void* context,
                            runboard_error* error) {
  (void)self, (void)error;
  const runboard_str text = TEXT("from the source");
  const runboard_tensor tensor = {.dtype = RUNBOARD_STRING, .count = 1, .strings = &text};
  return series_id == 10 && point->item == 6 ? visit(context, &tensor) : RUNBOARD_INVALID;
}

static const void* provide(void* self, const char* id, runboard_str url) {
  static const runboard_file_system file_system = {.list = list_all, .read = read_note};
  static const runboard_source source = {.location = {"tape", 4}, .update = update, .load = load};
  (void)self;
  if (strcmp(id, RUNBOARD_SOURCE_ID) == 0) return &source;
  return strcmp(id, RUNBOARD_FILE_SYSTEM_ID) == 0 && is(url, "frozen://root") ? &file_system : NULL;
}

// ---- The route "report", which writes a line for each thing that it is told

static runboard_status say(void* exchange, runboard_str text, double number) {
  char line[256];
  const int size = snprintf(line, sizeof line, "%.*s %g\n", (int)text.size, text.data, number);
  return http->write(exchange, (runboard_str){line, (size_t)size});
}

static runboard_status say_file(void* exchange, const runboard_file* file) {
  return say(exchange, file->name, file->is_folder);
}
static runboard_status say_run(void* exchange, const runboard_run* run) {
  return say(exchange, run->name, (double)run->damage_count);
}
static runboard_status say_damage(void* exchange, const runboard_damage* damage) {
  return say(exchange, TEXT("damage"), (double)damage->length);
}
static runboard_status say_tensor(void* exchange, const runboard_tensor* tensor) {
  return say(exchange, tensor->strings[0], (double)tensor->count);
}

static runboard_status keep_last(void* last, const runboard_point* points, size_t count) {
  *(runboard_point*)last = points[count - 1];
  return RUNBOARD_OK;
}

static runboard_status say_series(void* exchange, const runboard_series* series) {
  const runboard_selection all = {.points = RUNBOARD_CURRENT, .count = UINT64_MAX};
  runboard_history history;
  runboard_point last;
  runboard_error error;
  uint64_t before = 0;
  if (data->history(series->handle, &history) || data->read(series->handle, &all, keep_last, &last) ||
      data->seek(series->handle, last.step, &before) || before + 1 != history.current_count) {
    return RUNBOARD_FAILED;
  }
  if (series->kind == RUNBOARD_SCALARS) return say(exchange, series->tag, last.value);
  return data->load(series->handle, &last, say_tensor, exchange, &error);
}

static void report(void* exchange, runboard_status why) {
  const runboard_pair type = {TEXT("Content-Type"), TEXT("text/plain")};
  http->begin(exchange, 200, &type, 1);
  say(exchange, the_host->listen_address, why + http->is_cancelled(exchange) + the_host->is_stopping(the_host));
  say(exchange, the_host->flags[the_host->flag_count - 1].value, (double)the_host->sample_limit);

  const runboard_snapshot* snapshot = data->open(the_host);
  const runboard_query everything = {.changed_since = 0};
  data->runs(snapshot, say_run, exchange);
  data->damage(snapshot, TEXT("run"), say_damage, exchange);
  data->series(snapshot, &everything, say_series, exchange);
  data->close(snapshot);

  const runboard_str url = TEXT("frozen://root/folder/note");
  runboard_file file = {.size = 0};
  runboard_error error;
  char bytes[3];
  size_t size = sizeof bytes;
  files->list(files->self, TEXT("frozen://root"), say_file, exchange);
  if (!files->stat(files->self, url, &file) && !files->read(files->self, url, 1, bytes, &size, &error)) {
    say(exchange, (runboard_str){bytes, size}, (double)file.size);
  }
  http->finish(exchange);
}

static void answer_late(void* exchange, runboard_status why) {
  http->respond(exchange, 200 + why, NULL, 0, TEXT("late"));
}

static void handle(void* self, size_t route, const runboard_request* request, runboard_exchange* exchange) {
  (void)self;
  if (route == 0) {
    the_host->post(the_host, 1, (runboard_once){exchange, report});
  } else if (request->param_count == 0) {
    http->fail(exchange, 418, request->path);
  } else {
    const runboard_snapshot* snapshot = data->open(the_host);
    the_host->on_change(the_host, data->version(snapshot) + 1000, 1, (runboard_once){exchange, answer_late});
    data->close(snapshot);
  }
}

static runboard_status create(const runboard_host* host, void** self, runboard_error* error) {
  (void)self, (void)error;
  the_host = host;
  http = host->find(host, RUNBOARD_HTTP_ID);
  data = host->find(host, RUNBOARD_DATA_ID);
  files = host->find(host, RUNBOARD_FILES_ID);
  return host->is_serving && !host->is_exposed ? RUNBOARD_OK : RUNBOARD_DECLINED;
}

static void stop(void* self) { (void)self, the_host->log(the_host, RUNBOARD_LOG_INFO, TEXT("stopped")); }
static void destroy(void* self) { (void)self, the_host->log(the_host, RUNBOARD_LOG_WARNING, TEXT("destroyed")); }
static int32_t is_active(void* self) { return self == NULL; }

const runboard_plugin* runboard_plugin_entry(void) {
  static const runboard_flag flag = {"frozen_word", "usual", "A word.", RUNBOARD_FLAG_TEXT, 0};
  static const runboard_route routes[] = {{"GET", "report", 0}, {"GET", "act/*", 1}};
  static const runboard_asset asset = {"note.txt", {"asset", 5}};
  static const runboard_plugin plugin = {
      .abi_major = RUNBOARD_ABI_MAJOR,
      .abi_minor = RUNBOARD_ABI_MINOR,
      .name = "frozen",
      .version = "1",
      .manifest = "{\"provides\": [\"" RUNBOARD_FILE_SYSTEM_ID "\", \"" RUNBOARD_SOURCE_ID "\"]}",
      .flags = &flag,
      .flag_count = 1,
      .routes = routes,
      .route_count = 2,
      .assets = &asset,
      .asset_count = 1,
      .create = create,
      .stop = stop,
      .destroy = destroy,
      .is_active = is_active,
      .handle = handle,
      .provide = provide};
  return &plugin;
}
