#include "mpi_channel.hpp"

#include <mpi.h>

#include <chrono>
#include <cstdlib>
#include <thread>

namespace libprobe::programs {
namespace {

void pause_briefly() {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
}

}  // namespace

MpiChannel::MpiChannel(int& argc, char**& argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
}

void MpiChannel::send(int receiver, int tag, std::span<const std::byte> bytes) {
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, receiver, tag, MPI_COMM_WORLD);
}

MpiChannel::Message MpiChannel::receive(const std::function<void()>& while_waiting) {
    MPI_Status status;
    for (int has_arrived = 0, look = 1;; ++look) {
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_arrived, &status);
        if (has_arrived != 0) break;
        if (look % 2 != 0) continue;  // One look takes a message in, and only the next one sees it.
        if (while_waiting) while_waiting();
        pause_briefly();
    }
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Message message{status.MPI_SOURCE, status.MPI_TAG, bake::Bytes(size)};
    MPI_Recv(message.bytes.data(), size, MPI_BYTE, message.sender, message.tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
}

void MpiChannel::broadcast(bake::Bytes& bytes) {
    std::uint64_t size = bytes.size();
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(&size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD, &request);
    for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), is_done == 0;) pause_briefly();
    bytes.resize(size);
    constexpr std::uint64_t piece = 1 << 30;  // MPI counts in int.
    for (std::uint64_t offset = 0; offset < size; offset += piece) {
        MPI_Bcast(&bytes[offset], static_cast<int>(std::min(piece, size - offset)), MPI_BYTE, 0, MPI_COMM_WORLD);
    }
}

void MpiChannel::finish() {
    MPI_Finalize();
}

void MpiChannel::abort(int status) {
    MPI_Abort(MPI_COMM_WORLD, status);
    std::_Exit(status);
}

}  // namespace libprobe::programs
