#include "schedule/records.hpp"

#include "core/checksum.hpp"

namespace libprobe::bake {
namespace {

struct RecordHeader {
    std::uint64_t checksum;  ///< Of the rest of the header, and the result.
    std::uint64_t task;
    std::uint32_t stage, size;
};

std::uint64_t record_checksum(const RecordHeader& header, std::span<const std::byte> result) {
    return checksum(result, checksum(std::as_bytes(std::span(&header, 1)).subspan(sizeof header.checksum)));
}

}  // namespace

void append_record(Bytes& records, const Record& record) {
    RecordHeader header{0, record.task, record.stage, static_cast<std::uint32_t>(record.result.size())};
    header.checksum = record_checksum(header, record.result);
    const std::size_t start = records.size();
    records.resize(start + sizeof header + record.result.size());
    std::memcpy(&records[start], &header, sizeof header);
    std::copy(record.result.begin(), record.result.end(), records.data() + start + sizeof header);
}

std::size_t read_records(std::span<const std::byte> records, const std::function<void(const Record&)>& visit) {
    std::size_t offset = 0;
    while (records.size() - offset >= sizeof(RecordHeader)) {
        RecordHeader header{};
        std::memcpy(&header, &records[offset], sizeof header);
        const auto rest = records.subspan(offset + sizeof header);
        if (header.size > rest.size() || header.checksum != record_checksum(header, rest.first(header.size))) break;
        visit({header.stage, header.task, rest.first(header.size)});
        offset += sizeof header + header.size;
    }
    return offset;
}

}  // namespace libprobe::bake
