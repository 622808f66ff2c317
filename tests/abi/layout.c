// Every size, offset and number of the ABI, on 64-bit Linux. A line here may be added, and never changed.
#include <runboard/abi.h>

#define SIZE(type, size) _Static_assert(sizeof(type) == (size), #type)
#define FIELD(type, field, offset, size) \
  _Static_assert(offsetof(type, field) == (offset) && sizeof(((type*)0)->field) == (size), #type "." #field)
#define NUMBER(name, value) _Static_assert((name) == (value), #name)

// NOLINTBEGIN(bugprone-sizeof-expression): the size of a pointer is what is meant.
SIZE(runboard_str, 16);
FIELD(runboard_str, data, 0, 8);
FIELD(runboard_str, size, 8, 8);

SIZE(runboard_pair, 32);
FIELD(runboard_pair, name, 0, 16);
FIELD(runboard_pair, value, 16, 16);

SIZE(runboard_error, 1024);
FIELD(runboard_error, text, 0, 1024);

SIZE(runboard_once, 16);
FIELD(runboard_once, context, 0, 8);
FIELD(runboard_once, run, 8, 8);

SIZE(runboard_host, 112);
FIELD(runboard_host, abi_major, 0, 4);
FIELD(runboard_host, abi_minor, 4, 4);
FIELD(runboard_host, flags, 8, 8);
FIELD(runboard_host, flag_count, 16, 8);
FIELD(runboard_host, roots, 24, 8);
FIELD(runboard_host, root_count, 32, 8);
FIELD(runboard_host, sample_limit, 40, 8);
FIELD(runboard_host, listen_address, 48, 16);
FIELD(runboard_host, is_exposed, 64, 4);
FIELD(runboard_host, is_serving, 68, 4);
FIELD(runboard_host, find, 72, 8);
FIELD(runboard_host, log, 80, 8);
FIELD(runboard_host, post, 88, 8);
FIELD(runboard_host, on_change, 96, 8);
FIELD(runboard_host, is_stopping, 104, 8);

SIZE(runboard_request, 80);
FIELD(runboard_request, method, 0, 16);
FIELD(runboard_request, path, 16, 16);
FIELD(runboard_request, body, 32, 16);
FIELD(runboard_request, params, 48, 8);
FIELD(runboard_request, param_count, 56, 8);
FIELD(runboard_request, headers, 64, 8);
FIELD(runboard_request, header_count, 72, 8);

SIZE(runboard_http, 48);
FIELD(runboard_http, respond, 0, 8);
FIELD(runboard_http, begin, 8, 8);
FIELD(runboard_http, write, 16, 8);
FIELD(runboard_http, finish, 24, 8);
FIELD(runboard_http, fail, 32, 8);
FIELD(runboard_http, is_cancelled, 40, 8);

SIZE(runboard_damage, 48);
FIELD(runboard_damage, file, 0, 16);
FIELD(runboard_damage, reason, 16, 16);
FIELD(runboard_damage, offset, 32, 8);
FIELD(runboard_damage, length, 40, 8);

SIZE(runboard_run, 72);
FIELD(runboard_run, name, 0, 16);
FIELD(runboard_run, directory, 16, 16);
FIELD(runboard_run, id, 32, 8);
FIELD(runboard_run, version, 40, 8);
FIELD(runboard_run, start_time, 48, 8);
FIELD(runboard_run, last_time, 56, 8);
FIELD(runboard_run, damage_count, 64, 8);

SIZE(runboard_series, 136);
FIELD(runboard_series, handle, 0, 8);
FIELD(runboard_series, run, 8, 16);
FIELD(runboard_series, tag, 24, 16);
FIELD(runboard_series, plugin, 40, 16);
FIELD(runboard_series, plugin_content, 56, 16);
FIELD(runboard_series, display_name, 72, 16);
FIELD(runboard_series, description, 88, 16);
FIELD(runboard_series, run_id, 104, 8);
FIELD(runboard_series, version, 112, 8);
FIELD(runboard_series, epoch, 120, 8);
FIELD(runboard_series, kind, 128, 4);

SIZE(runboard_query, 56);
FIELD(runboard_query, plugin, 0, 16);
FIELD(runboard_query, run, 16, 16);
FIELD(runboard_query, tag, 32, 16);
FIELD(runboard_query, changed_since, 48, 8);

SIZE(runboard_point, 32);
FIELD(runboard_point, step, 0, 8);
FIELD(runboard_point, wall_time, 8, 8);
FIELD(runboard_point, value, 16, 8);
FIELD(runboard_point, item, 24, 8);

SIZE(runboard_restart, 40);
FIELD(runboard_restart, step, 0, 8);
FIELD(runboard_restart, wall_time, 8, 8);
FIELD(runboard_restart, first, 16, 8);
FIELD(runboard_restart, count, 24, 8);
FIELD(runboard_restart, repeats, 32, 8);

SIZE(runboard_history, 24);
FIELD(runboard_history, current_count, 0, 8);
FIELD(runboard_history, restarts, 8, 8);
FIELD(runboard_history, restart_count, 16, 8);

SIZE(runboard_selection, 32);
FIELD(runboard_selection, points, 0, 4);
FIELD(runboard_selection, first, 8, 8);
FIELD(runboard_selection, count, 16, 8);
FIELD(runboard_selection, bucket_steps, 24, 8);

SIZE(runboard_tensor, 56);
FIELD(runboard_tensor, dtype, 0, 4);
FIELD(runboard_tensor, shape, 8, 8);
FIELD(runboard_tensor, rank, 16, 8);
FIELD(runboard_tensor, count, 24, 8);
FIELD(runboard_tensor, bytes, 32, 16);
FIELD(runboard_tensor, strings, 48, 8);

SIZE(runboard_data, 80);
FIELD(runboard_data, open, 0, 8);
FIELD(runboard_data, close, 8, 8);
FIELD(runboard_data, version, 16, 8);
FIELD(runboard_data, runs, 24, 8);
FIELD(runboard_data, damage, 32, 8);
FIELD(runboard_data, series, 40, 8);
FIELD(runboard_data, history, 48, 8);
FIELD(runboard_data, seek, 56, 8);
FIELD(runboard_data, read, 64, 8);
FIELD(runboard_data, load, 72, 8);

SIZE(runboard_file, 48);
FIELD(runboard_file, name, 0, 16);
FIELD(runboard_file, size, 16, 8);
FIELD(runboard_file, modified_ns, 24, 8);
FIELD(runboard_file, revision, 32, 8);
FIELD(runboard_file, is_folder, 40, 4);

SIZE(runboard_files, 32);
FIELD(runboard_files, self, 0, 8);
FIELD(runboard_files, stat, 8, 8);
FIELD(runboard_files, list, 16, 8);
FIELD(runboard_files, read, 24, 8);

SIZE(runboard_file_system, 24);
FIELD(runboard_file_system, self, 0, 8);
FIELD(runboard_file_system, list, 8, 8);
FIELD(runboard_file_system, read, 16, 8);

SIZE(runboard_source_experiment, 32);
FIELD(runboard_source_experiment, id, 0, 8);
FIELD(runboard_source_experiment, name, 8, 16);
FIELD(runboard_source_experiment, start_time, 24, 8);

SIZE(runboard_source_run, 40);
FIELD(runboard_source_run, id, 0, 8);
FIELD(runboard_source_run, experiment_id, 8, 8);
FIELD(runboard_source_run, name, 16, 16);
FIELD(runboard_source_run, start_time, 32, 8);

SIZE(runboard_source_series, 96);
FIELD(runboard_source_series, id, 0, 8);
FIELD(runboard_source_series, tag, 8, 16);
FIELD(runboard_source_series, plugin, 24, 16);
FIELD(runboard_source_series, plugin_content, 40, 16);
FIELD(runboard_source_series, display_name, 56, 16);
FIELD(runboard_source_series, description, 72, 16);
FIELD(runboard_source_series, kind, 88, 4);
FIELD(runboard_source_series, continues, 92, 4);

SIZE(runboard_sink, 48);
FIELD(runboard_sink, self, 0, 8);
FIELD(runboard_sink, experiment, 8, 8);
FIELD(runboard_sink, run, 16, 8);
FIELD(runboard_sink, series, 24, 8);
FIELD(runboard_sink, points, 32, 8);
FIELD(runboard_sink, damage, 40, 8);

SIZE(runboard_source, 40);
FIELD(runboard_source, self, 0, 8);
FIELD(runboard_source, location, 8, 16);
FIELD(runboard_source, update, 24, 8);
FIELD(runboard_source, load, 32, 8);

SIZE(runboard_flag, 32);
FIELD(runboard_flag, name, 0, 8);
FIELD(runboard_flag, default_value, 8, 8);
FIELD(runboard_flag, help, 16, 8);
FIELD(runboard_flag, type, 24, 4);
FIELD(runboard_flag, is_repeated, 28, 4);

SIZE(runboard_route, 24);
FIELD(runboard_route, methods, 0, 8);
FIELD(runboard_route, path, 8, 8);
FIELD(runboard_route, changes_state, 16, 4);

SIZE(runboard_asset, 24);
FIELD(runboard_asset, path, 0, 8);
FIELD(runboard_asset, bytes, 8, 16);

SIZE(runboard_plugin, 128);
FIELD(runboard_plugin, abi_major, 0, 4);
FIELD(runboard_plugin, abi_minor, 4, 4);
FIELD(runboard_plugin, name, 8, 8);
FIELD(runboard_plugin, version, 16, 8);
FIELD(runboard_plugin, manifest, 24, 8);
FIELD(runboard_plugin, flags, 32, 8);
FIELD(runboard_plugin, flag_count, 40, 8);
FIELD(runboard_plugin, routes, 48, 8);
FIELD(runboard_plugin, route_count, 56, 8);
FIELD(runboard_plugin, assets, 64, 8);
FIELD(runboard_plugin, asset_count, 72, 8);
FIELD(runboard_plugin, create, 80, 8);
FIELD(runboard_plugin, stop, 88, 8);
FIELD(runboard_plugin, destroy, 96, 8);
FIELD(runboard_plugin, is_active, 104, 8);
FIELD(runboard_plugin, handle, 112, 8);
FIELD(runboard_plugin, provide, 120, 8);

NUMBER(RUNBOARD_ABI_MAJOR, 1);
NUMBER(RUNBOARD_OK, 0);
NUMBER(RUNBOARD_DECLINED, 1);
NUMBER(RUNBOARD_INVALID, 2);
NUMBER(RUNBOARD_NOT_FOUND, 3);
NUMBER(RUNBOARD_CANCELLED, 4);
NUMBER(RUNBOARD_TIMEOUT, 5);
NUMBER(RUNBOARD_FAILED, 6);
NUMBER(RUNBOARD_LOG_INFO, 1);
NUMBER(RUNBOARD_LOG_WARNING, 2);
NUMBER(RUNBOARD_SCALARS, 1);
NUMBER(RUNBOARD_TENSORS, 2);
NUMBER(RUNBOARD_CURRENT, 0);
NUMBER(RUNBOARD_SUPERSEDED, 1);
NUMBER(RUNBOARD_WRITTEN, 2);
NUMBER(RUNBOARD_FLOAT32, 1);
NUMBER(RUNBOARD_FLOAT64, 2);
NUMBER(RUNBOARD_INT32, 3);
NUMBER(RUNBOARD_UINT8, 4);
NUMBER(RUNBOARD_INT16, 5);
NUMBER(RUNBOARD_INT8, 6);
NUMBER(RUNBOARD_STRING, 7);
NUMBER(RUNBOARD_INT64, 9);
NUMBER(RUNBOARD_BOOL, 10);
NUMBER(RUNBOARD_BFLOAT16, 14);
NUMBER(RUNBOARD_UINT16, 17);
NUMBER(RUNBOARD_FLOAT16, 19);
NUMBER(RUNBOARD_UINT32, 22);
NUMBER(RUNBOARD_UINT64, 23);
NUMBER(RUNBOARD_FLAG_TEXT, 0);
NUMBER(RUNBOARD_FLAG_SWITCH, 1);
NUMBER(RUNBOARD_FLAG_INTEGER, 2);
NUMBER(RUNBOARD_FLAG_NUMBER, 3);
NUMBER(RUNBOARD_FLAG_PATH, 4);

#if RUNBOARD_ABI_MINOR >= 1
SIZE(runboard_attempt, 136);
FIELD(runboard_attempt, name, 0, 16);
FIELD(runboard_attempt, id, 16, 8);
FIELD(runboard_attempt, run, 24, 72);
FIELD(runboard_attempt, number, 96, 8);
FIELD(runboard_attempt, count, 104, 8);
FIELD(runboard_attempt, version, 112, 8);
FIELD(runboard_attempt, start_time, 120, 8);
FIELD(runboard_attempt, last_time, 128, 8);

SIZE(runboard_resume, 48);
FIELD(runboard_resume, plugin, 0, 16);
FIELD(runboard_resume, tag, 16, 16);
FIELD(runboard_resume, step, 32, 8);
FIELD(runboard_resume, wall_time, 40, 8);

SIZE(runboard_census, 24);
FIELD(runboard_census, repeated_count, 0, 8);
FIELD(runboard_census, superseded_count, 8, 8);
FIELD(runboard_census, goes_by_order, 16, 4);

SIZE(runboard_pacing, 8);
FIELD(runboard_pacing, on_room, 0, 8);

SIZE(runboard_attempts, 152);
FIELD(runboard_attempts, attempts, 0, 8);
FIELD(runboard_attempts, resumes, 8, 8);
FIELD(runboard_attempts, series, 16, 8);
FIELD(runboard_attempts, census, 24, 8);
FIELD(runboard_attempts, read, 32, 8);
FIELD(runboard_attempts, read_roles, 40, 8);
FIELD(runboard_attempts, contents, 48, 8);
FIELD(runboard_attempts, unchanged_since, 56, 8);
FIELD(runboard_attempts, attributes, 64, 8);
FIELD(runboard_attempts, parts, 72, 8);
FIELD(runboard_attempts, chart, 80, 8);
FIELD(runboard_attempts, is_derived, 88, 8);
FIELD(runboard_attempts, changed, 96, 8);
FIELD(runboard_attempts, with_id, 104, 8);
FIELD(runboard_attempts, catalog_version, 112, 8);
FIELD(runboard_attempts, failure, 120, 8);
FIELD(runboard_attempts, files, 128, 8);
FIELD(runboard_attempts, is_on_demand, 136, 8);
FIELD(runboard_attempts, prefetch, 144, 8);

SIZE(runboard_series_file, 24);
FIELD(runboard_series_file, count, 0, 8);
FIELD(runboard_series_file, precedence, 8, 4);
FIELD(runboard_series_file, file, 12, 4);
FIELD(runboard_series_file, fingerprint, 16, 4);

SIZE(runboard_start, 16);
FIELD(runboard_start, step, 0, 8);
FIELD(runboard_start, wall_time, 8, 8);

SIZE(runboard_log_file, 80);
FIELD(runboard_log_file, path, 0, 16);
FIELD(runboard_log_file, node, 16, 16);
FIELD(runboard_log_file, opened, 32, 8);
FIELD(runboard_log_file, closed, 40, 8);
FIELD(runboard_log_file, starts, 48, 8);
FIELD(runboard_log_file, start_count, 56, 8);
FIELD(runboard_log_file, lost_id, 64, 8);
FIELD(runboard_log_file, precedence, 72, 4);

SIZE(runboard_lost_series, 120);
FIELD(runboard_lost_series, plugin, 0, 16);
FIELD(runboard_lost_series, tag, 16, 16);
FIELD(runboard_lost_series, plugin_content, 32, 16);
FIELD(runboard_lost_series, display_name, 48, 16);
FIELD(runboard_lost_series, description, 64, 16);
FIELD(runboard_lost_series, chart, 80, 16);
FIELD(runboard_lost_series, points, 96, 8);
FIELD(runboard_lost_series, count, 104, 8);
FIELD(runboard_lost_series, kind, 112, 4);
FIELD(runboard_lost_series, fingerprint, 116, 4);

SIZE(runboard_lost_file, 104);
FIELD(runboard_lost_file, file, 0, 80);
FIELD(runboard_lost_file, series, 80, 8);
FIELD(runboard_lost_file, series_count, 88, 8);
FIELD(runboard_lost_file, placement, 96, 4);
FIELD(runboard_lost_file, attempt, 100, 4);
NUMBER(RUNBOARD_BY_ITS_POINTS, 0);
NUMBER(RUNBOARD_JOINS_ATTEMPT, 1);
NUMBER(RUNBOARD_FORMS_ATTEMPT, 2);

SIZE(runboard_log_files, 16);
FIELD(runboard_log_files, list, 0, 8);
FIELD(runboard_log_files, restore, 8, 8);

SIZE(runboard_results, 16);
FIELD(runboard_results, save, 0, 8);
FIELD(runboard_results, load, 8, 8);

SIZE(runboard_folder, 48);
FIELD(runboard_folder, path, 0, 16);
FIELD(runboard_folder, below_root, 16, 16);
FIELD(runboard_folder, files, 32, 8);
FIELD(runboard_folder, file_count, 40, 8);

SIZE(runboard_claim, 32);
FIELD(runboard_claim, file, 0, 8);
FIELD(runboard_claim, growth, 8, 4);
FIELD(runboard_claim, precedence, 12, 4);
FIELD(runboard_claim, levels_up, 16, 4);
FIELD(runboard_claim, stands_alone, 20, 4);
FIELD(runboard_claim, sequence, 24, 8);

SIZE(runboard_chunk, 64);
FIELD(runboard_chunk, path, 0, 16);
FIELD(runboard_chunk, offset, 16, 8);
FIELD(runboard_chunk, bytes, 24, 16);
FIELD(runboard_chunk, is_final, 40, 4);
FIELD(runboard_chunk, state, 48, 16);

SIZE(runboard_output, 56);
FIELD(runboard_output, self, 0, 8);
FIELD(runboard_output, run, 8, 8);
FIELD(runboard_output, series, 16, 8);
FIELD(runboard_output, points, 24, 8);
FIELD(runboard_output, attribute, 32, 8);
FIELD(runboard_output, damage, 40, 8);
FIELD(runboard_output, keep, 48, 8);

SIZE(runboard_reader, 32);
FIELD(runboard_reader, self, 0, 8);
FIELD(runboard_reader, claim, 8, 8);
FIELD(runboard_reader, parse, 16, 8);
FIELD(runboard_reader, load, 24, 8);

SIZE(runboard_run_facts, 136);
FIELD(runboard_run_facts, run, 0, 72);
FIELD(runboard_run_facts, attempt_count, 72, 8);
FIELD(runboard_run_facts, precedence, 80, 4);
FIELD(runboard_run_facts, file, 88, 16);
FIELD(runboard_run_facts, job_name, 104, 16);
FIELD(runboard_run_facts, job_id, 120, 16);

SIZE(runboard_renaming, 40);
FIELD(runboard_renaming, tag, 0, 16);
FIELD(runboard_renaming, new_tag, 16, 16);
FIELD(runboard_renaming, keeps_chart, 32, 4);

SIZE(runboard_membership, 48);
FIELD(runboard_membership, run, 0, 16);
FIELD(runboard_membership, job, 16, 16);
FIELD(runboard_membership, renamings, 32, 8);
FIELD(runboard_membership, renaming_count, 40, 8);

SIZE(runboard_grouper, 16);
FIELD(runboard_grouper, self, 0, 8);
FIELD(runboard_grouper, group, 8, 8);

SIZE(runboard_derived_sink, 32);
FIELD(runboard_derived_sink, self, 0, 8);
FIELD(runboard_derived_sink, attempt, 8, 8);
FIELD(runboard_derived_sink, series, 16, 8);
FIELD(runboard_derived_sink, points, 24, 8);

SIZE(runboard_deriver, 16);
FIELD(runboard_deriver, self, 0, 8);
FIELD(runboard_deriver, derive, 8, 8);

SIZE(runboard_annotation, 88);
FIELD(runboard_annotation, kind, 0, 16);
FIELD(runboard_annotation, text, 16, 16);
FIELD(runboard_annotation, tag, 32, 16);
FIELD(runboard_annotation, step, 48, 8);
FIELD(runboard_annotation, has_step, 56, 4);
FIELD(runboard_annotation, severity, 60, 4);
FIELD(runboard_annotation, wall_time, 64, 8);
FIELD(runboard_annotation, details, 72, 16);

SIZE(runboard_annotation_sink, 16);
FIELD(runboard_annotation_sink, self, 0, 8);
FIELD(runboard_annotation_sink, replace, 8, 8);

SIZE(runboard_annotator, 16);
FIELD(runboard_annotator, self, 0, 8);
FIELD(runboard_annotator, annotate, 8, 8);

SIZE(runboard_job_annotation, 152);
FIELD(runboard_job_annotation, source, 0, 16);
FIELD(runboard_job_annotation, job, 16, 16);
FIELD(runboard_job_annotation, attempt, 32, 16);
FIELD(runboard_job_annotation, attempt_id, 48, 8);
FIELD(runboard_job_annotation, attempt_number, 56, 8);
FIELD(runboard_job_annotation, annotation, 64, 88);

SIZE(runboard_annotations, 8);
FIELD(runboard_annotations, read, 0, 8);

SIZE(runboard_process, 64);
FIELD(runboard_process, load_state, 0, 8);
FIELD(runboard_process, announce, 8, 8);
FIELD(runboard_process, set_problem, 16, 8);
FIELD(runboard_process, location, 24, 8);
FIELD(runboard_process, page_url, 32, 8);
FIELD(runboard_process, data_folder, 40, 8);
FIELD(runboard_process, ask, 48, 8);
FIELD(runboard_process, start_shell, 56, 8);

SIZE(runboard_rewrite, 16);
FIELD(runboard_rewrite, revision, 0, 8);
FIELD(runboard_rewrite, first, 8, 8);

SIZE(runboard_on_demand_series, 216);
FIELD(runboard_on_demand_series, id, 0, 8);
FIELD(runboard_on_demand_series, revision, 8, 8);
FIELD(runboard_on_demand_series, plugin, 16, 16);
FIELD(runboard_on_demand_series, tag, 32, 16);
FIELD(runboard_on_demand_series, chart, 48, 16);
FIELD(runboard_on_demand_series, plugin_content, 64, 16);
FIELD(runboard_on_demand_series, display_name, 80, 16);
FIELD(runboard_on_demand_series, description, 96, 16);
FIELD(runboard_on_demand_series, contents, 112, 8);
FIELD(runboard_on_demand_series, content_count, 120, 8);
FIELD(runboard_on_demand_series, file_counts, 128, 8);
FIELD(runboard_on_demand_series, file_count, 136, 8);
FIELD(runboard_on_demand_series, rewrites, 144, 8);
FIELD(runboard_on_demand_series, rewrite_count, 152, 8);
FIELD(runboard_on_demand_series, history, 160, 24);
FIELD(runboard_on_demand_series, census, 184, 24);
FIELD(runboard_on_demand_series, kind, 208, 4);

SIZE(runboard_on_demand_attempt, 64);
FIELD(runboard_on_demand_attempt, start_time, 0, 8);
FIELD(runboard_on_demand_attempt, last_time, 8, 8);
FIELD(runboard_on_demand_attempt, attributes, 16, 8);
FIELD(runboard_on_demand_attempt, attribute_count, 24, 8);
FIELD(runboard_on_demand_attempt, resumes, 32, 8);
FIELD(runboard_on_demand_attempt, resume_count, 40, 8);
FIELD(runboard_on_demand_attempt, series, 48, 8);
FIELD(runboard_on_demand_attempt, series_count, 56, 8);

SIZE(runboard_on_demand_job, 48);
FIELD(runboard_on_demand_job, name, 0, 16);
FIELD(runboard_on_demand_job, attempts, 16, 8);
FIELD(runboard_on_demand_job, attempt_count, 24, 8);
FIELD(runboard_on_demand_job, damage, 32, 8);
FIELD(runboard_on_demand_job, damage_count, 40, 8);

SIZE(runboard_job_sink, 24);
FIELD(runboard_job_sink, self, 0, 8);
FIELD(runboard_job_sink, put, 8, 8);
FIELD(runboard_job_sink, remove, 16, 8);

SIZE(runboard_on_demand_read, 48);
FIELD(runboard_on_demand_read, series_id, 0, 8);
FIELD(runboard_on_demand_read, selection, 8, 32);
FIELD(runboard_on_demand_read, file, 40, 8);

SIZE(runboard_on_demand_source, 56);
FIELD(runboard_on_demand_source, self, 0, 8);
FIELD(runboard_on_demand_source, location, 8, 16);
FIELD(runboard_on_demand_source, update, 24, 8);
FIELD(runboard_on_demand_source, seek, 32, 8);
FIELD(runboard_on_demand_source, read, 40, 8);
FIELD(runboard_on_demand_source, load, 48, 8);

SIZE(runboard_program, 16);
FIELD(runboard_program, self, 0, 8);
FIELD(runboard_program, run, 8, 8);

NUMBER(RUNBOARD_MARK, 0);
NUMBER(RUNBOARD_NOTICE, 1);
NUMBER(RUNBOARD_SERIOUS, 2);
NUMBER(RUNBOARD_LOADED, 0);
NUMBER(RUNBOARD_LOADING, 1);
NUMBER(RUNBOARD_INCOMPLETE, 2);
NUMBER(RUNBOARD_APPENDED, 0);
NUMBER(RUNBOARD_WHOLE, 1);
NUMBER(RUNBOARD_SNAPSHOT, 2);
NUMBER(RUNBOARD_DATABASE, 3);
NUMBER(RUNBOARD_REPEATED, 3);
#endif
// NOLINTEND(bugprone-sizeof-expression)
