# Writes the files that the ranks of a made-up job leave: awk -v ranks=4096 -f large_profile.awk
# Each rank has 26 neighbours, 40 call sites, 8 costly callers, 12 regions, and as much history and code as its
# job has room for. Rank 1234 is late; with -v from=0.6, the history has that only in the last 40% of the run.
BEGIN {
    split("Allreduce Isend Irecv Waitall Bcast", calls, " ")
    late = 1234 % ranks
    details = ranks > 8192 ? 64 : int(524288 / (ranks > 128 ? ranks : 128))
    for (rank = 0; rank < ranks; rank++) {
        file = "large.rank" rank ".json"
        wait = rank == late ? 0 : 20 + rank % 7
        printf "{\"format\":1,\"kind\":\"profile\",\"command\":[\"./solver\"],\"job\":\"made-up\",\"size\":%d," \
            "\"waits_analysed\":true,\"waits_cover\":\"all\",\"part\":true,\"complete\":false,\"calls\":[", ranks >file
        for (i = 1; i <= 5; i++)
            printf "%s{\"name\":\"MPI_%s\",\"count\":8000,\"bytes\":64000,\"time_s\":%d,\"wait_s\":%d}",
                (i > 1 ? "," : ""), calls[i], (i == 1) * wait + 2, (i == 1) * wait >file
        printf "],\"ranks\":[{\"rank\":%d,\"host\":\"node%d\",\"wall_s\":100,\"user_s\":99,\"system_s\":1,\"mpi_s\":%d," \
            "\"wait_s\":%d,\"ended\":\"MPI_Finalize\",", rank, rank / 64, wait + 10, wait >file
        caused = rank == late ? 23 * (ranks - 1) : 0
        printf "\"caused_wait_s\":%d,\"caused_computing_s\":%d,\"awaited\":[%d,%d],\"phases_s\":100,\"phases\":[",
            caused, caused, late, wait >file
        for (i = 0; i < 20; i++) printf "%s300,%d,%d,0,%.0f", (i > 0 ? "," : ""), 3 * wait + 30, 3 * wait, caused * 5e7 >file
        printf "],\"history_s\":%f,\"history\":[", 100 / details >file
        for (i = 0; i < details; i++)
            printf "%s%s,%d", (i > 0 ? "," : ""), ((from ? i >= from * details && i % 5 < 3 : i % 4 == 0) && wait ? "2,0," late : "0," (i + 1) % 40 "," i % 40), i % 12 >file
        printf "],\"stretches\":[" >file
        for (i = 0; i < 16; i++) printf "%s%d,%d,%d,%d", (i > 0 ? "," : ""), i, i + 1, i % 12, 4 + (i == 3 && !wait) * 23 >file
        printf "],\"code\":[-1,0,-1,0,%d,-1,1,-1,0,0,-1,2,-1,0,0", 64 + !wait * 23 >file
        for (i = 0; i < 32; i++) printf ",0,3,0,%d,%d", 4097 + 256 * i, 2 + (i == 3 && !wait) * 23 >file
        printf "],\"samples\":[" >file
        for (i = 0; i < details / 4; i++) printf "%s%.2f,%d,%d,%.3f", (i > 0 ? "," : ""), 400 * i / details, 3 + i % 32, i % 12, 256 / details >file
        printf "],\"sent\":[" >file
        for (i = 0; i < 27; i++) {
            peer = (rank + i % 3 - 1 + (int(i / 3) % 3 - 1) * 16 + (int(i / 9) - 1) * 256 + 273 * ranks) % ranks
            if (i != 13) printf "%s%d,%d,1000", (i > 0 ? "," : ""), peer, 1000000 * (1 + i % 2) >file
        }
        printf "]}],\"sites\":[" >file
        for (i = 0; i < 40; i++)
            printf "%s{\"name\":\"MPI_%s\",\"count\":1000,\"bytes\":8000,\"time_s\":%.2f,\"wait_s\":%d,\"max_s\":0.01," \
                "\"location\":\"solver.c:%d\",\"function\":\"iterate\",\"line\":%d,\"sizes\":[0,0,0,0,1000],\"waited\":[%s],\"id\":%d}",
                (i > 0 ? "," : ""), calls[i % 5 + 1], (i == 0) * wait + 0.25, (i == 0) * wait, 212 + i, 212 + i,
                (i == 0 ? late "," wait : ""), i >file
        printf "],\"modules\":[{\"module\":\"solver\",\"id\":0}],\"callers\":[" >file
        for (i = 0; i < 8; i++)
            printf "%s{\"site\":%d,\"time_s\":0.25,\"wait_s\":0,\"addresses\":[0,%d,0,4200,0,4100],\"id\":%d}", (i > 0 ? "," : ""), i, 5000 + i, 40 + i >file
        printf "],\"regions\":[" >file
        for (i = 0; i < 12; i++)
            printf "%s{\"name\":\"phase %d\",\"depth\":%d,\"count\":100,\"total_s\":%d,\"id\":%d}",
                (i > 0 ? "," : ""), i, i % 3, (24 + (rank == late) * 6) / (1 + i % 3), i >file
        print "]}" >file
        close(file)
    }
}
