#include "app/gui/state/work_store.h"

#include "app/gui/common/text.h"
#include "core/base/errors.h"
#include "core/base/files.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace warpglass::gui {
namespace {

std::size_t stored_count(const QJsonValue& value) {
    return static_cast<std::size_t>(std::max(value.toInt(), 0));
}

bool has_sound_files(const QJsonObject& object) {
    const QJsonValue files = object["files"];
    const QJsonArray list = files.toArray();
    return (files.isUndefined() || files.isArray()) &&
           std::all_of(list.begin(), list.end(), [](const QJsonValue& file) {
               return file["name"].isString() && file["text"].isString();
           });
}

} // namespace

Work WorkStore::load(const QString& key) const {
    const QJsonObject object = read(key);
    Work work;
    for (const QJsonValue file : object["files"].toArray()) {
        work.files.push_back(
            {file["name"].toString().toStdString(), file["text"].toString().toStdString()});
    }
    work.progress.step = stored_count(object["step"]);
    work.progress.bugs_told = stored_count(object["bugs_told"]);
    work.progress.solved = object["solved"].toBool();
    for (const QJsonValue hint : object["hints"].toArray()) {
        work.progress.hints[stored_count(hint["step"])] = stored_count(hint["given"]);
    }
    work.device = object["device"].toString().toStdString();
    work.build = object["as_written"].toBool() ? BuildKind::as_written : BuildKind::optimised;
    return work;
}

void WorkStore::save(const QString& key, const Work& work) const {
    // Loading first is what protects a file that we cannot read.
    if (load(key) == work) {
        return;
    }
    QJsonArray files;
    for (const SourceFile& file : work.files) {
        files.append(QJsonObject{{"name", qt_text(file.name)}, {"text", qt_text(file.text)}});
    }
    QJsonArray hints;
    for (const auto& [step, given] : work.progress.hints) {
        hints.append(
            QJsonObject{{"step", static_cast<int>(step)}, {"given", static_cast<int>(given)}});
    }
    write(key, {{"files", files},
                {"step", static_cast<int>(work.progress.step)},
                {"bugs_told", static_cast<int>(work.progress.bugs_told)},
                {"solved", work.progress.solved},
                {"hints", hints},
                {"device", qt_text(work.device)},
                {"as_written", work.build == BuildKind::as_written}});
}

std::optional<QStringList> WorkStore::load_last() const {
    const QJsonValue targets = read("last").value("targets");
    return targets.isArray() ? std::optional(targets.toVariant().toStringList()) : std::nullopt;
}

void WorkStore::save_last(const QStringList& targets) const {
    if (load_last() != targets) {
        write("last", {{"targets", QJsonArray::fromStringList(targets)}});
    }
}

std::filesystem::path WorkStore::path_of(const QString& key) const {
    return folder_ / std_path(key + ".json");
}

QJsonObject WorkStore::read(const QString& key) const {
    const std::filesystem::path path = path_of(key);
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
        return {};
    }
    QJsonObject object =
        QJsonDocument::fromJson(QByteArray::fromStdString(read_text_file(path))).object();
    const int found = object.value("format").toInt();
    if (found > format) {
        throw InputError(tr("%1 was saved by a newer Warpglass").arg(qt_path(path)).toStdString());
    }
    if (found < 1 || !has_sound_files(object)) {
        throw InputError(tr("%1 is damaged").arg(qt_path(path)).toStdString());
    }
    return object;
}

void WorkStore::write(const QString& key, QJsonObject object) const {
    object["format"] = format;
    write_file(path_of(key), QJsonDocument(object).toJson().toStdString());
}

} // namespace warpglass::gui
