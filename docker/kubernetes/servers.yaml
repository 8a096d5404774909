# Servers share nothing: each has its own volume, and its own port in ports.yaml.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cubrace
spec:
  replicas: 3
  serviceName: cubrace
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: cubrace
  template:
    metadata:
      labels:
        app.kubernetes.io/name: cubrace
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      # They would be CUBRACE_* variables, which the server reads as settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 10
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: server
          image: cubrace-server
          env:
            - name: CUBRACE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: CUBRACE_MAX_RACERS
              value: "256"
            - name: CUBRACE_HTTP
              value: 0.0.0.0:8080
            - name: CUBRACE_LOG_FORMAT
              value: json
            # Not optional, so that a missing or mistyped secret stops the pod rather than leave the
            # server open. For a server that anyone may join, delete this entry.
            - name: CUBRACE_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: cubrace
                  key: password
          ports:
            - name: game
              containerPort: 4242
              protocol: UDP
            - name: web
              containerPort: 4242
              protocol: TCP
            - name: http
              containerPort: 8080
          # These suit 256 racers and an open board (see docs/performance.md), and the memory
          # limit has room for the largest map. No CPU limit, because throttling makes ticks late.
          resources:
            requests:
              cpu: 400m
              memory: 160Mi
            limits:
              memory: 512Mi
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 30
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /data
            - name: maps
              mountPath: /maps
              readOnly: true
      volumes:
        - name: maps
          configMap:
            name: cubrace-maps
            optional: true
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 1Gi
---
# Names each server inside the cluster, for its page and metrics: cubrace-0.cubrace:8080.
apiVersion: v1
kind: Service
metadata:
  name: cubrace
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: cubrace
  ports:
    - name: http
      port: 8080
      targetPort: http
