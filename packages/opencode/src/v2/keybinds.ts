/** The commands that `keybinds` may name in OpenCode 2.2. It ignores any other. */
export const keybindNames: ReadonlyArray<string> = `
  agent.cycle agent.cycle.reverse agent.list app.clear app.console app.debug app.exit app.scrap
  app.toggle.animations app.toggle.diffwrap app.toggle.file_context app.toggle.paste_summary command.palette.show
  composer.shell.down composer.shell.kill composer.shell.select composer.shell.up composer.subagent.down
  composer.subagent.interrupt composer.subagent.select composer.subagent.up composer.terminal.down
  composer.terminal.select composer.terminal.up dialog.integration.delete dialog.integration.rename
  dialog.mcp.toggle dialog.move_session.delete dialog.move_session.move dialog.move_session.new
  dialog.move_session.refresh dialog.plugins.check dialog.plugins.error dialog.plugins.update dialog.prompt.submit
  dialog.select.end dialog.select.home dialog.select.next dialog.select.page_down dialog.select.page_up
  dialog.select.prev dialog.select.submit dialog.worktree.generate diff.close diff.collapse diff.down diff.expand
  diff.expand_all diff.first diff.half_page.down diff.half_page.up diff.help diff.last diff.mark_reviewed
  diff.next_file diff.next_hunk diff.open diff.page.down diff.page.up diff.previous_file diff.previous_hunk
  diff.single_patch diff.switch_focus diff.switch_source diff.toggle diff.toggle_file_tree diff.toggle_fullscreen
  diff.toggle_view diff.up docs.open help.show input.backspace input.buffer.end input.buffer.home input.delete
  input.delete.line input.delete.to.line.end input.delete.to.line.start input.delete.word.backward
  input.delete.word.forward input.line.end input.line.home input.move.down input.move.left input.move.right
  input.move.up input.newline input.redo input.select.all input.select.buffer.end input.select.buffer.home
  input.select.down input.select.left input.select.line.end input.select.line.home input.select.right
  input.select.up input.select.visual.line.end input.select.visual.line.home input.select.word.backward
  input.select.word.forward input.submit input.undo input.visual.line.end input.visual.line.home input.word.backward
  input.word.forward leader location.reload mcp.list messages.copy model.cycle_favorite model.cycle_favorite_reverse
  model.cycle_recent model.cycle_recent_reverse model.dialog.favorite model.dialog.provider model.dialog.usage
  model.list open.menu opencode.debug opencode.settings opencode.status pane.focus.left pane.focus.right
  permission.prompt.fullscreen plugins.list plugins.toggle prompt.autocomplete.complete prompt.autocomplete.hide
  prompt.autocomplete.next prompt.autocomplete.prev prompt.autocomplete.select prompt.clear prompt.editor
  prompt.editor_context.clear prompt.history.next prompt.history.previous prompt.images.view prompt.paste
  prompt.queue prompt.skills prompt.stash prompt.stash.list prompt.stash.pop prompt.submit provider.connect
  queued_prompt.delete queued_prompt.undo server.pair service.restart session.aside session.background session.cd
  session.child.first session.child.next session.child.previous session.compact session.copy session.copy.id
  session.delete session.export session.first session.fork session.half.page.down session.half.page.up
  session.interrupt session.last session.line.down session.line.up session.list session.message.next
  session.message.previous session.message.user.next session.message.user.previous session.messages_last_user
  session.move session.new session.page.down session.page.up session.parent session.pin.toggle
  session.queued_prompts session.quick_switch.1 session.quick_switch.2 session.quick_switch.3 session.quick_switch.4
  session.quick_switch.5 session.quick_switch.6 session.quick_switch.7 session.quick_switch.8 session.quick_switch.9
  session.redo session.rename session.share session.sidebar.toggle session.tab.close session.tab.history.back
  session.tab.history.forward session.tab.next session.tab.next_unread session.tab.previous
  session.tab.previous_unread session.tab.reopen session.tab.select.1 session.tab.select.10 session.tab.select.2
  session.tab.select.3 session.tab.select.4 session.tab.select.5 session.tab.select.6 session.tab.select.7
  session.tab.select.8 session.tab.select.9 session.timeline session.toggle.exploration_grouping
  session.toggle.scrollbar session.toggle.thinking session.undo session.unshare session.verbosity.cycle stash.delete
  terminal.close terminal.select terminal.suspend terminal.title.toggle terminal.toggle theme.mode.lock theme.switch
  theme.switch_mode usage.show variant.cycle variant.list which-key.end which-key.group.next
  which-key.group.previous which-key.home which-key.layout.toggle which-key.page.down which-key.page.up
  which-key.pending.toggle which-key.scroll.down which-key.scroll.up which-key.toggle`
  .trim()
  .split(/\s+/)
