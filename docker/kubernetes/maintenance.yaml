# A pod that mounts a stopped server's volume, for `server backup` and `server restore`. It is not part
# of the kustomization; docs/hosting.md has the steps.
apiVersion: v1
kind: Pod
metadata:
  name: maintenance
  namespace: cubrace
spec:
  automountServiceAccountToken: false
  enableServiceLinks: false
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
      # As in kustomization.yaml.
      image: registry.example/cubrace-server:0.2.0
      # The image has no `sleep`, so an idle server on another folder keeps the pod running.
      args: [--data, /tmp, --bind, "127.0.0.1:0"]
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities:
          drop: [ALL]
      volumeMounts:
        - name: data
          mountPath: /data
        - name: scratch
          mountPath: /tmp
  volumes:
    - name: data
      persistentVolumeClaim:
        # The volume of the server cubrace-0.
        claimName: data-cubrace-0
    - name: scratch
      emptyDir: {}
