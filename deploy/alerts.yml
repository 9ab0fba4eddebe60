# SiteSafety tells its own contacts of blind cameras, but cannot tell of its own death.
groups:
  - name: sitesafety
    rules:
      - alert: SiteSafetyDown
        expr: up{job="sitesafety"} == 0 or absent(up{job="sitesafety"})
        for: 1m
        labels: { severity: critical }
        annotations: { summary: The dashboard or its database does not answer. }
      - alert: CameraBlind
        expr: sitesafety_camera_live == 0 or sitesafety_camera_frame_age_seconds > 15
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.camera }} at {{ $labels.site }} is not being watched." }
      - alert: WorkerDead
        expr: sitesafety_worker_up == 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "The worker on {{ $labels.host }} has died." }
      - alert: NotificationsStuck
        expr: sitesafety_outbox_failing > 0 or sitesafety_outbox_oldest_seconds > 600
        for: 2m
        labels: { severity: critical }
        annotations: { summary: Notifications are not being delivered. }
      - alert: AlertsLate
        expr: >
          histogram_quantile(0.95, sum by (le) (rate(sitesafety_alert_delay_seconds_bucket[15m]))) > 5
        labels: { severity: warning }
        annotations: { summary: Incidents take more than 5 s from their frame to the database. }
      - alert: FramesDropped
        expr: >
          rate(sitesafety_camera_frames_analysed_total[5m])
          < 0.5 * rate(sitesafety_camera_frames_decoded_total[5m])
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Most frames of {{ $labels.camera }} are dropped." }
      - alert: WorkerStrained
        expr: >
          sitesafety_worker_strained == 1
          or rate(sitesafety_inference_seconds_sum[5m]) / rate(sitesafety_inference_seconds_count[5m]) > 0.2
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "The worker on {{ $labels.host }} has too much to do." }
      - alert: DiskFilling
        expr: sitesafety_disk_free_bytes < 5e9
        for: 5m
        labels: { severity: warning }
        annotations: { summary: Under 5 GB are free for snapshots and clips. }
      - alert: RedisDown
        expr: sitesafety_redis_up == 0
        for: 2m
        labels: { severity: warning }
        annotations: { summary: Live pictures and housekeeping have stopped. }
