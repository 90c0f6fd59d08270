#!/usr/bin/env bash
# Run a command beside a throwaway single-node Slurm, as root:
#   profiles/slurm/sandbox.sh snakemake --profile profiles/slurm --slurm-status-command squeue
# It has its own mounts, processes and loopback-only network. So it cannot touch a Slurm that is
# set up on this machine, and its daemons end with the command.
set -euo pipefail

if [ $$ != 1 ]; then
  state=$(mktemp -d)
  trap 'rm -rf "$state"' EXIT
  STATE=$state unshare --mount --net --uts --pid --fork --kill-child --mount-proc bash "$0" "$@"
  exit
fi

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, getaddrinfo finds none
# Snakemake's plugin drops SLURM_CONF, so the default paths must lead to this cluster.
mount -t tmpfs tmpfs /etc/slurm
mount -t tmpfs -o mode=755 tmpfs /run
mkdir /run/munge
chmod 755 "$STATE"

cat >/etc/slurm/slurm.conf <<CONF
ClusterName=sandbox
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
StateSaveLocation=$STATE/controller
SlurmdSpoolDir=$STATE/node
SlurmctldLogFile=$STATE/controller.log
SlurmdLogFile=$STATE/node.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=43200
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(getconf _NPROCESSORS_ONLN) RealMemory=16000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF

mungekey --create --keyfile "$STATE/munge.key"
munged --force --key-file "$STATE/munge.key" --log-file "$STATE/munge.log" --seed-file "$STATE/seed"
slurmctld
slurmd

for _ in $(seq 60); do
  if [ "$(sinfo --noheader --format %T 2>/dev/null)" = idle ]; then
    "$@"
    exit
  fi
  sleep 0.5
done
tail "$STATE"/*.log >&2
exit 1
