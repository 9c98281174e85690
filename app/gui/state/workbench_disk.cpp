// The part of the Workbench that follows, and writes, a program's own files.
#include "app/gui/common/text.h"
#include "app/gui/state/workbench.h"
#include "core/base/errors.h"
#include "core/base/saved_text.h"

namespace warpglass::gui {

void Workbench::watch_files() {
    if (!watcher_.files().isEmpty()) {
        watcher_.removePaths(watcher_.files());
    }
    if (document_.kind == Document::Kind::files) {
        for (const SourceFile& file : document_.program.files) {
            watcher_.addPath(qt_path(document_.program.folder / file.name));
        }
    }
}

void Workbench::take_outside_changes() {
    if (document_.kind != Document::Kind::files) {
        return;
    }
    try {
        const source::Program before =
            std::exchange(document_.program, Document::of_files(document_.targets).program);
        std::vector<SourceFile> files = files_;
        for (const SourceFile& file : document_.program.files) {
            if (!has_file(before.files, file)) {
                put_file(files, file);
            }
        }
        if (files != files_) {
            if (files_ != before.files) {
                emit notice(
                    tr("The file was saved elsewhere. Undo brings back your unsaved edits."));
            }
            replace(std::move(files));
        }
    } catch (const InputError& error) {
        emit notice(message_text(error.what()));
    }
    // A file that was replaced, not rewritten, has dropped out of the watch.
    watch_files();
}

void Workbench::save() {
    for (const SourceFile& file : files_) {
        if (!has_file(document_.program.files, file)) {
            rewrite_text_file(document_.program.folder / file.name, file.text);
            put_file(document_.program.files, file);
        }
    }
    save_work();
    emit state_changed();
}

} // namespace warpglass::gui
