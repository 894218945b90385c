/** The names that `keybinds` may have in v1, each with its v2 command where that is not the same words. */
const entries = `
  agent_cycle agent_cycle_reverse agent_list app_console app_debug app_exit app_heap_snapshot app_toggle_animations
  app_toggle_diffwrap app_toggle_file_context app_toggle_paste_summary app_toggle_session_directory_filter
  command_list=command.palette.show console_org_switch debug_view=opencode.debug dialog.mcp.toggle
  dialog.move_session.delete dialog.move_session.new dialog.move_session.refresh dialog.plugins.install
  dialog.prompt.submit dialog.select.end dialog.select.home dialog.select.next dialog.select.page_down
  dialog.select.page_up dialog.select.prev dialog.select.submit diff_close diff_collapse diff_expand diff_expand_all
  diff_help diff_next_file diff_next_hunk diff_open diff_previous_file diff_previous_hunk diff_single_patch
  diff_switch_focus diff_switch_source diff_toggle diff_toggle_file_tree diff_toggle_view
  display_thinking=session.toggle.thinking docs_open editor_open=prompt.editor help_show
  history_next=prompt.history.next history_previous=prompt.history.previous input_backspace input_buffer_end
  input_buffer_home input_clear=prompt.clear input_delete input_delete_line input_delete_to_line_end
  input_delete_to_line_start input_delete_word_backward input_delete_word_forward input_line_end input_line_home
  input_move_down input_move_left input_move_right input_move_up input_newline input_paste=prompt.paste input_redo
  input_select_all input_select_buffer_end input_select_buffer_home input_select_down input_select_left
  input_select_line_end input_select_line_home input_select_right input_select_up input_select_visual_line_end
  input_select_visual_line_home input_select_word_backward input_select_word_forward input_submit input_undo
  input_visual_line_end input_visual_line_home input_word_backward input_word_forward leader mcp_list messages_copy
  messages_first=session.first messages_half_page_down=session.half.page.down
  messages_half_page_up=session.half.page.up messages_last=session.last messages_last_user=session.messages_last_user
  messages_line_down=session.line.down messages_line_up=session.line.up messages_next=session.message.next
  messages_page_down=session.page.down messages_page_up=session.page.up messages_previous=session.message.previous
  messages_redo=session.redo messages_toggle_conceal=session.toggle.conceal messages_undo=session.undo
  model_cycle_favorite model_cycle_favorite_reverse model_cycle_recent model_cycle_recent_reverse
  model_favorite_toggle=model.dialog.favorite model_list model_provider_list=model.dialog.provider
  permission.prompt.fullscreen plugin_install=plugins.install plugin_manager=plugins.list plugins.toggle
  prompt.autocomplete.complete prompt.autocomplete.hide prompt.autocomplete.next prompt.autocomplete.prev
  prompt.autocomplete.select prompt_editor_context_clear prompt_skills prompt_stash prompt_stash_list
  prompt_stash_pop prompt_submit provider_connect scrollbar_toggle=session.toggle.scrollbar session_background
  session_child_cycle=session.child.next session_child_cycle_reverse=session.child.previous session_child_first
  session_compact session_copy session_delete session_export session_fork session_interrupt session_list session_move
  session_new session_parent session_pin_toggle session_queued_prompts session_quick_switch_1 session_quick_switch_2
  session_quick_switch_3 session_quick_switch_4 session_quick_switch_5 session_quick_switch_6 session_quick_switch_7
  session_quick_switch_8 session_quick_switch_9 session_rename session_share session_timeline
  session_toggle_generic_tool_output session_toggle_timestamps session_unshare sidebar_toggle=session.sidebar.toggle
  stash_delete status_view=opencode.status terminal_suspend terminal_title_toggle theme_list=theme.switch
  theme_mode_lock theme_switch_mode tips_toggle tool_details=session.toggle.actions variant_cycle variant_list
  which_key_end which_key_group_next which_key_group_previous which_key_home which_key_layout_toggle
  which_key_page_down which_key_page_up which_key_pending_toggle which_key_scroll_down which_key_scroll_up
  which_key_toggle workspace_set`
  .trim()
  .split(/\s+/)
  .map((entry) => entry.split("="))

/** The names that v1 knows. It ignores any other. */
export const keybindNames: ReadonlyArray<string> = entries.map(([name = ""]) => name)

const words = (name: string): string => name.replace(/[.-]/g, "_")

/** v1's name for a v2 command. Any other name passes through. */
export const keybindName = (command: string): string =>
  entries.find(([name = "", other]) => other === command || words(name) === words(command))?.[0] ?? command
