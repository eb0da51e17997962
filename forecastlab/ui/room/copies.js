// Copies of the rooms that this browser runs, by code. They can outgrow local storage, which the keys depend on.
function withCopies(action) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("forecastlab.rooms", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("copies", { keyPath: "code" });
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("copies", "readwrite");
      const request = action(transaction.objectStore("copies"));
      Object.assign(transaction, { oncomplete: () => resolve(request.result), onabort: reject });
      opening.result.close();
    };
  });
}
