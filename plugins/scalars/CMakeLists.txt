runboard_add_plugin(scalars
  SOURCES chart_encoding.cc chart_line.cc chart_route.cc plugin.cc tag_routes.cc tensorboard_routes.cc
  WEB_ENTRY web/index.tsx
  LIBRARIES runboard::markdown)
