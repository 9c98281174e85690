// What the learner has done, kept between starts: one JSON file for each lesson or program.
// docs/window.md has the format.
#pragma once

#include "app/gui/state/lesson_guide.h"

#include <QCoreApplication>
#include <QJsonObject>
#include <QStringList>

#include <filesystem>

namespace warpglass::gui {

struct Work {
    std::vector<SourceFile> files; // only those that differ from their originals
    LessonProgress progress;
    std::string device;
    BuildKind build = BuildKind::optimised;

    bool operator==(const Work&) const = default;
};

// Everything throws InputError for a file that is corrupt or of a newer format, and leaves it be.
class WorkStore {
    Q_DECLARE_TR_FUNCTIONS(WorkStore)

public:
    static constexpr int format = 1;

    explicit WorkStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

    // A key is a file name without its ending. One that was never saved gives empty work.
    [[nodiscard]] Work load(const QString& key) const;
    void save(const QString& key, const Work& work) const;

    // The targets of what was open last; none at the first start.
    [[nodiscard]] std::optional<QStringList> load_last() const;
    void save_last(const QStringList& targets) const;

private:
    [[nodiscard]] std::filesystem::path path_of(const QString& key) const;
    [[nodiscard]] QJsonObject read(const QString& key) const;
    void write(const QString& key, QJsonObject object) const;

    std::filesystem::path folder_;
};

} // namespace warpglass::gui
